"""The errors that a user can cause, and can mend."""


class InputError(ValueError):
    """Bad input. The message names the cause and, where there is one, the remedy."""


class AmbiguityError(InputError):
    """The input has two readings, and `setting` chooses between them.

    `answers` maps each value of that setting to what it would mean.
    """

    def __init__(self, question: str, setting: str, answers: dict[str, str]) -> None:
        choices = ", or to ".join(f"“{value}” for {meaning}" for value, meaning in answers.items())
        super().__init__(f"{question} Set {setting} to {choices}.")
        self.question, self.setting, self.answers = question, setting, answers
