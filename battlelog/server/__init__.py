"""The web server: Streamlit's pages and our own routes, on one port."""
