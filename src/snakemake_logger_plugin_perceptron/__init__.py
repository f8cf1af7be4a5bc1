"""Snakemake's `--logger perceptron`. Snakemake finds a plugin by its name, so this is a package of its own."""

import logging
import sys
from dataclasses import dataclass, field
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.settings import LogHandlerSettingsBase


@dataclass
class LogHandlerSettings(LogHandlerSettingsBase):
    full: bool = field(default=False, metadata={"help": "Print Snakemake's full log in place of the short one."})


class LogHandler(LogHandlerBase):
    """It prints as Snakemake does until the workflow introduces itself, and then hands over to its console."""

    writes_to_stream, writes_to_file, has_filter, has_formatter, needs_rulegraph = (True, False, True, False, False)
    console: Any = None

    def emit(self, record: logging.LogRecord) -> None:
        settings: Any = self.common_settings
        stream = sys.stdout if settings.stdout else sys.stderr
        is_full = getattr(self.settings, "full", False) or settings.verbose or settings.debug_dag
        if str(getattr(record, "event", "")) == "shellcmd" and not settings.printshellcmds:
            return
        if hasattr(record, "adapter") and not is_full:
            from online_perceptron.runner.console import Console

            self.console = self.console or Console(stream, self.format, bool(settings.quiet))
            self.console.adapters.append(record.adapter)
        elif self.console:
            self.console.handle(record)
        elif (text := self.format(record)) not in (None, "", "None"):
            print(text, file=stream, flush=True)

    def close(self) -> None:
        if self.console:
            self.console.close()
        super().close()
