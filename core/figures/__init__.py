"""Facts as Plotly figures. Only `palette` is free of Plotly."""
