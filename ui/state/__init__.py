"""One visitor's tables, choices and link, and what is remembered. None of it uses Streamlit."""
