"""Common claims about scaling, each with the experiment that tests it."""
