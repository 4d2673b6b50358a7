"""battlelog"""
