"""The dashboard: `streamlit run app.py`, or `scalelab`.

Streamlit imports this file once, before it takes any visitor, and then runs it for each view of a page.
"""

import streamlit as st

if __name__ == "__main__":
    from ui.shell import run

    run()
else:
    st.secrets.load_if_toml_exists()  # a host's secrets may hold the limits, which are read on import
    from ui import server

    app = st.App(__file__, lifespan=server.lifespan, middleware=server.MIDDLEWARE)
