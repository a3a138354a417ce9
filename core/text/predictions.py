"""Predictions in words."""

from ..answers.predictions import Predictor


def predicted(predictor: Predictor) -> str:
    return f"{'Probability of' if predictor.gives_probability else 'Predicted'} {predictor.target}"
