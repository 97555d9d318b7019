"""What a skill needs once it is installed."""

from auditor.model.tables import loading, markup, prompt_contents

__all__ = ["loading", "markup", "prompt_contents"]
