"""Plotly figures. They need no Streamlit, so the report draws them too."""
