"""Points from a file. It is read when the figure is drawn, since a rule of the user's may have yet to make it."""

from pydantic import Field

from online_perceptron.config import schema
from online_perceptron.figures.data import DataFile
from online_perceptron.figures.draw.picture import Trace
from online_perceptron.figures.kinds.kind import Shown, WithMarkers, WithSlope
from online_perceptron.figures.series import Series
from online_perceptron.figures.shapes.band import Band
from online_perceptron.figures.shapes.line import Line
from online_perceptron.figures.shapes.markers import Markers
from online_perceptron.figures.shapes.shape import Shape
from online_perceptron.figures.symbols import Symbols
from online_perceptron.figures.table import Part, Rows


class Data(WithSlope, WithMarkers):
    NAME = "a series of data"
    CHOSEN_BY = "data"

    data: schema.Text | None = Field(default=None, description="A file with the columns `x`, `y` and perhaps `sem`.")

    def shown(self, series: Series) -> list[Shown]:
        logarithmic = tuple(name for name in "xy" if series.axes[name].log)
        file = DataFile(str(self.data), series.key_of("data"), logarithmic, self.slope)
        shape: Shape = Markers(self.marker, self.filled, self.line)
        if self.marker == "band":
            shape = Band(self.line)
        elif self.line and not self.marker:
            shape = Line(self.line)
        trace = Trace("data", shape, self.fit(), file)
        return [Shown(Rows({name: name for name in series.axes}, [Part([])]), trace)]

    def in_words(self, series: Series, symbols: Symbols) -> list[str]:
        return ["data from a file"]


KIND = Data
