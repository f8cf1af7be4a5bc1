"""Data files as people save them."""

import io
import math

import numpy as np
import pandas as pd
import pytest
from helpers import planned
from matplotlib import pyplot

import online_perceptron as op
from online_perceptron.figures.data import DataFile

POINTS = np.array([[1, 0.3, 0.01], [2.5, 0.25, 0.02]])
FRAME = pd.DataFrame(POINTS, columns=["x", "y", "sem"])
CLEAN = "x,y,sem\n1,0.3,0.01\n2.5,0.25,0.02\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
GNUPLOT = '\n# Curve 0 of 1, 3 points\n# Curve title: "y(x)"\n# x y type\n 0  0  u\n 1  0.3  i\n 2.5  0.25  o\n\n'


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    pyplot.close("all")


def savetxt(points=POINTS, **options):
    np.savetxt(text := io.StringIO(), points, **options)
    return text.getvalue()


def points(folder, text, logarithmic=()):
    (folder / "points.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    columns = DataFile("points.csv", ("data",), logarithmic, None).columns()
    return np.column_stack([columns[name] for name in ("x", "y", "sem")])


def figure(folder, text, **keys):
    (folder / "points.csv").write_text(text)
    config = {"figures": {"a": {"b": {"series": {"theirs": {"data": "points.csv", **keys}}}}}}
    return op.Figure(planned(config, root=folder).plan("a/b"), folder / "results")


WHOLE = {
    "clean": CLEAN,
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces and empty rows": CLEAN.replace(",", ", ") + "\n,,\n",
    "other columns": 'Y,note,X,SEM\n0.3,"a, b",1,1e-2\n\n.25,,2.50,0.02',
    "savetxt": savetxt(header="x y sem"),
    "savetxt with commas": savetxt(header="x y sem", delimiter=","),
    "savetxt with commas in the header": savetxt(header="x, y, sem", footer="x is α"),
    "savetxt with notes": savetxt(header="y against x\nx y sem\nN = 20", delimiter="\t"),
    "savetxt without a hash": savetxt(header="x,y,sem", delimiter=",", comments=""),
    "by hand": '% a 5" disk\n  x    y     sem\n  1    0.3   0.01  # first\n# 2 9 9\n  2.5\t0.25  0.02\n',
    "write.csv": '"","x","y","sem"\n"1",1,0.3,0.01\n"2",2.5,0.25,0.02\n',
    "write.csv2": '"";"x";"y";"sem"\n"1";1;0,3;0,01\n"2";2,5;0,25;0,02\n',
    "write.table": '"x" "y" "sem"\n"1" 1 0.3 0.01\n"2" 2.5 0.25 0.02\n',
    "pandas": FRAME.to_csv(),
    "pandas with tabs": FRAME.to_csv(sep="\t", decimal=","),
    "decimal commas": GERMAN,
    "decimal commas in quotes": FRAME.to_csv(decimal=",", index=False),
    "sep=": "sep=;\r\n" + GERMAN,
    "title": "Messung 3;;\n;;\n" + GERMAN,
    "title that names x and y": ("Fehler y über x\nN = 20\n" + GERMAN).encode("cp1252"),
    "comma in a heading": "x\ty\ttime, s\tsem\n1\t0.3\t7\t0.01\n2.5\t0.25\t8\t0.02\n",
    "heading of two lines": '"time\n(s)",x,y,sem\n7,1,0.3,0.01\n8,2.5,0.25,0.02\n',
    "note of two lines": 'x,y,sem,note\n1,0.3,0.01,"see\n#4"\n2.5,0.25,0.02,"b"\n',
    "note without a heading": "x,y,sem,,\n1,0.3,0.01,,in the x y plane\n2.5,0.25,0.02,,\n",
    "names with a hash": "run,x,y,# of runs,sem\n#1,1,0.3,# 5,0.01\n# a remark\n%2,2.5,0.25,5,0.02\n",
}


@pytest.mark.parametrize("name", WHOLE)
def test_a_file_gives_the_clean_file_s_points(tmp_path, name):
    np.testing.assert_array_equal(points(tmp_path, WHOLE[name]), POINTS)


@pytest.mark.parametrize(
    "text", [savetxt(POINTS[:, :2]), savetxt(POINTS[:, :2], delimiter=","), GNUPLOT, "1\t 0.3\t\n2.5\t 0.25\t\n"]
)
def test_two_columns_are_x_and_y(tmp_path, text):
    np.testing.assert_array_equal(points(tmp_path, text), POINTS * [1, 1, math.nan])


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        *((CLEAN, missing) for missing in ("", "NA", "nan", "#N/A", "#NV", "#DIV/0!")),
        ("#" + CLEAN, ""),
        (CLEAN.replace(",", " "), ""),
        (WHOLE["write.table"], "NA"),
    ],
)
def test_a_sem_may_be_missing(tmp_path, text, missing):
    found = points(tmp_path, text.replace("0.01", missing))
    np.testing.assert_array_equal(found, [[1, 0.3, math.nan], POINTS[1]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x;y\n1;0.3\n\n2;0,25\n", "line 4: y is '0,25'.*decimal point"),
        ("x\ty\n1,000\t3\n", "line 2: x is '1,000'.*thousands"),
        ("x;y\n1.000;0,3\n", "line 2: y is '0,3'.*thousands"),
        ("x,y\n1,0,3\n", "line 2 has 3 values"),
        ("x,y\n1,\n", "line 2: y is ''"),
        ("x,y\n1,NA\n2,3\n", "line 2: y is 'NA'"),
        ("x,y\ns,m\n2,3\n", "line 2: x is 's'"),
        ("x,y\n#DIV/0!,2\n2,3\n", "line 2: x is '#DIV/0!'"),
        ("x,y\n", "no line of numbers after line 1"),
        ("alpha,error\n1,2\n", "line 1 must name the columns"),
        ("x,y,sem\n1,1,-1\n", "line 2: sem is -1"),
        ("x,y\n1,1\n0,1\n", "line 3: x is 0.*logarithmic"),
        ('x,y,note\n1,1,"a\n2,1,b\n', "line 2 has a quotation mark"),
        ("x (s) y sem\n1 0.3 0.01\n", "line 2 has 3 values for the 4 columns"),
        ("x y sem\n1 1 0.3 0.01\n", "line 2 has 4 values for the 3 columns"),
        (savetxt(), "line 1 must name the columns"),
        (savetxt(header="y über x"), "line 2 must name the columns"),
        (GNUPLOT * 2, "line 12 begins a second table"),
        (CLEAN.replace(",", "\t").encode("utf-16"), "line 1 is not UTF-8 text. Save"),
    ],
)
def test_what_is_unclear_is_refused_by_its_line(tmp_path, text, message):
    with pytest.raises(op.InputError, match=message):
        points(tmp_path, text, ("x",))


def test_a_refusal_names_the_series_and_the_file(tmp_path):
    with pytest.raises(op.InputError, match=r"theirs\.data: cannot read points\.csv: line 2"):
        figure(tmp_path, "x,y\n1,\n")


@pytest.mark.parametrize("keys", [{}, {"line": "solid"}, {"line": "solid", "marker": "square"}])
def test_the_points_are_drawn_with_their_error_bars(tmp_path, keys):
    found = figure(tmp_path, WHOLE["savetxt"], **keys)
    np.testing.assert_array_equal(found.table[["x", "y", "sem"]], POINTS)
    axes = found.plot()
    np.testing.assert_array_equal(axes.lines[0].get_xydata(), POINTS[:, :2])
    np.testing.assert_allclose(axes.collections[0].get_segments(), [[[x, y - s], [x, y + s]] for x, y, s in POINTS])
