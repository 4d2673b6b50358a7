"""The Streamlit pages. They hold no rules and no SQL."""
