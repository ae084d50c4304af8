"""The errors that Isoline raises on purpose. Each message is one line that names the cause and the fix."""


class IsolineError(Exception):
    """The base of every error that is the input's fault, not a bug."""


class UnknownNameError(IsolineError):
    """No model, variable or category has that name."""


class NotFoundError(UnknownNameError):
    """Nothing is stored under that name or id."""


class BusyError(IsolineError):
    """The service has as much of that work as it takes on at once."""


class BadValueError(IsolineError):
    """A value is not a number, is in the wrong unit, or is past a stated limit."""


class OutOfRangeError(BadValueError):
    """A point lies outside the range that the model covers."""


class TableError(IsolineError):
    """A table cannot be read, is ambiguous, or cannot be fitted."""


class RecipeError(IsolineError):
    """A recipe cannot be read, or does not fit the table."""


class ModelFileError(IsolineError):
    """A saved model is damaged, or comes from a newer release."""


class WriteError(IsolineError):
    """A result cannot be written where it was asked for."""


class LLMError(IsolineError):
    """The LLM could not be reached, or its reply is unusable."""


class StoreError(IsolineError):
    """Saved conversations cannot be read or written."""
