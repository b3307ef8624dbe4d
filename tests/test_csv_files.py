import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlrefined_regcv as rc
from tests.samples import load

CLEAN = "rain,sun,Yield\n1.5,2,3.25\n-4,5e1,6\n7,8.5,9\n"
BODY = CLEAN.split("\n", 1)[1]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
X, Y = [[1.5, 2], [-4, 50], [7, 8.5]], [3.25, 6, 9]
SAVED = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "bars": CLEAN.replace(",", "|"),
    "spaces between": CLEAN.replace(",", "  "),
    "decimal commas": EUROPEAN,
    "decimal commas and tabs": EUROPEAN.replace(";", "\t"),
    "spaces around": CLEAN.replace(",", " , "),
    "quoted": '"' + CLEAN.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator below the header": "rain,sun,Yield\n" + BODY.replace("\n", ",\n"),
    "empty first column": "," + CLEAN.replace("\n", "\n,"),
    "title": "Harvests\n" + CLEAN,
    "padded titles": "Harvests,,\nExported,2024,\n,,\n" + CLEAN,
    "title with commas": "Harvests, north field, in tonnes\n\n" + CLEAN,
    "title with a year": "Harvests, north field, 2024\n\n" + CLEAN,
    "title over semicolons": "Harvests, north field\n" + EUROPEAN,
    "Excel's hint": "sep=;\n" + EUROPEAN,
}


@pytest.mark.parametrize("target", [-1, " yIELD "])
@pytest.mark.parametrize("form", SAVED)
def test_reads_like_a_clean_file(form, target):
    x, y = load(SAVED[form], target)
    assert (x.to_numpy().tolist(), y.tolist()) == (X, Y)
    assert [*x.columns, y.name] == ["rain", "sun", "Yield"]


@pytest.mark.parametrize("text", [BODY, "Harvests\n" + BODY, EUROPEAN.split("\n", 1)[1]])
def test_no_header(text):
    x, y = load(text)
    assert (x.to_numpy().tolist(), y.tolist(), y.name) == (X, Y, "column 3")


@pytest.mark.parametrize("names", [("", "", ""), ("rain,", "sun,", "Yield,")])
def test_one_row_per_variable(names):
    x, y = load("{}1.5,-4,7\n{}2,50,8.5\n{}3.25,6,9".format(*names), transpose=True)
    assert (x.to_numpy().tolist(), y.tolist()) == (X, Y)


@pytest.mark.parametrize("head", ["", "kind,size\n"])
def test_word_labels(head):
    x, y = load(head + 'cat,1\n"dog, big",2\nNone,3\n', target=0)
    assert (y.tolist(), x.to_numpy().ravel().tolist()) == (["cat", "dog, big", "None"], [1, 2, 3])


@pytest.mark.parametrize(
    "text, place",
    [
        ("dog,NA\ncat,1\ncat,2", "could be names or data"),
        ("kind,size\ncat,1\n\ndog,big\ncat,2\ncat,3", "row 4, column 2"),
    ],
)
def test_a_labelled_point_with_a_bad_cell_is_not_taken_for_the_header(text, place):
    with pytest.raises(ValueError, match=place):
        load(text, target=0)


MESSY = "kind,size,ripe,day,y\nfig,1.5,T,2024-01-02,3\n,NA,F,2024-01-03,?\nred plum,2,T,,4\n"


@pytest.mark.parametrize(
    "text",
    [
        MESSY,
        "Fruit, by kind\n\n" + MESSY.replace(",", ";").replace("1.5", "1,5"),
        MESSY.replace(",", "\t").replace("\n", "\n\n"),
        MESSY.replace(",T,", ",true,").replace(",F,", ",FALSE,"),
        "kind\tsize ripe day y\nfig 1.5 T 2024-01-02\t3\nNA NA F 2024-01-03\t?\n"
        '"red plum" 2 T NA\t4',
    ],
)
def test_words_gaps_booleans_and_dates_come_through(text):
    x, y = load(text, drop="DAY")
    assert x.fillna(-1).to_dict("list") == {
        "kind": ["fig", -1, "red plum"], "size": [1.5, -1, 2], "ripe": [True, False, True],
    }  # fmt: skip
    assert y.fillna(-1).tolist() == [3, -1, 4] and load(text)[0]["day"][0] == "2024-01-02"


@pytest.mark.parametrize(
    "text",
    [
        ",rain,sun,Yield\n0,1.5,2,3.25\n1,-4,5e1,6\n2,7,8.5,9\n",
        '"","rain","sun","Yield"\n"1",1.5,2,3.25\n"2",-4,50,6\n"5",7,8.5,9\n',
        '"rain" "sun" "Yield"\n"one" 1.5 2 3.25\n"two" -4 50 6\n"six" 7 8.5 9\n',
    ],
    ids=["to_csv", "write.csv", "write.table"],
)
def test_a_saved_index_is_left_out(text):
    with pytest.warns(rc.SweepWarning, match="saved index"):
        x, y = load(text)
    assert (list(x), x.to_numpy().tolist(), y.tolist()) == (["rain", "sun"], X, Y)


@pytest.mark.parametrize("separator", [" ", ",", "\t"])
def test_what_numpy_saves(separator, tmp_path):
    names = ["rain", "sun", "Yield"]
    np.savetxt(tmp_path / "a", np.c_[X, Y], delimiter=separator, header=separator.join(names))
    x, y = rc.load_csv(tmp_path / "a")
    assert ([*x, y.name], x.to_numpy().tolist(), y.tolist()) == (names, X, Y)


@pytest.mark.parametrize(
    "head", ["", "Mushrooms\n", "cap,gill,edible\n", "Mushrooms\n\ncap,gill,edible\n"]
)
def test_a_table_of_words_alone_loses_no_row(head):
    x, y = load(head + "red,wide,no\n\nred,thin,yes\npale,thin,no\n")
    assert y.tolist() == ["no", "yes", "no"] and (y.name == "edible") == ("cap" in head)


def test_a_row_of_totals_is_left_out():
    with pytest.warns(rc.SweepWarning, match="left out: row 5"):
        assert load(CLEAN + "Total,60.5,18.25")[1].tolist() == Y


def test_sodium_is_a_name():
    assert list(load("Glass\nNa,Mg,Type\n1,2,a\n3,4,b")[0].columns) == ["Na", "Mg"]


def test_targets_keep_their_kind():
    assert load("x,y\n1,007\n2,7")[1].tolist() == ["007", "7"]
    assert load("x,y\n1,9007199254740993\n2,7")[1].tolist() == [9007199254740993, 7]


def test_a_code_is_read_alike_in_any_row():
    first, _ = load("x,y\n007,1\n100,2\n250,3")
    last, _ = load("x,y\n250,3\n100,2\n007,1")
    assert last["x"].tolist() == first["x"].tolist()[::-1] == ["250", "100", "007"]


def test_a_path_an_encoding_and_numbers_as_names(tmp_path):
    (file := tmp_path / "a.csv").write_text("é,2024\n1,2\n3,4", encoding="cp1252")
    with pytest.raises(ValueError, match="not utf-8.*encoding="):
        rc.load_csv(file)
    for options in {"header": True}, {"target": "2024"}:
        x, y = rc.load_csv(str(file), encoding="cp1252", **options)
        assert (x.columns[0], y.name, y.tolist()) == ("é", "2024", [2, 4])


@given(
    st.integers(0, 99), st.integers(2, 6), st.sampled_from([",.", ";,", ";.", "\t."]), st.booleans()
)
def test_whatever_pandas_writes_comes_back_exactly(seed, columns, marks, header):
    rng = np.random.RandomState(seed)
    values = rng.normal(size=(7, columns)) * 10.0 ** rng.randint(-20, 20, size=columns)
    table = pd.DataFrame(values, columns=list("abcdef")[:columns])
    x, y = load(table.to_csv(index=False, sep=marks[0], decimal=marks[1], header=header))
    assert np.array_equal(np.column_stack([x, y]), values)


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "empty"),
        ("\n,,\n", "empty"),
        ("a,b\n", "empty below"),
        ("a\n1\n2\n", "only one column"),
        ("a,b\n1,2\n1o,3\n4,5", r"row 3, column 1 \('a'\) is '1o', which is not a number"),
        ("a b\n1 2\n3\n4 5", "row 3, column 2.*no telling"),
        ("a,b\n$5M,2\n$7M,3\n$9M,4", "row 2, column 1.*no unit"),
        ("a,b\n$5,2\n€7,3", "row 2, column 1.*one unit"),
        ("a,b\n5,2\n7%,3", "row 3, column 1.*one unit"),
        ("a,b\n5,2\nT,3\n9,4", "row 3, column 1.*not a number"),
        (",a,b\n0.5,1,2\n1.5,3,4", "column 1.*no name"),
        (",a,b\n0,1,2\n1,3,4\n0,5,6", r"no name.*drop=\[0\]"),
        ("a,b\n1,2\ninf,3", "row 3, column 1.*not a number"),
        ("a,b\n1,2\n1e999,3", "row 3, column 1.*too large"),
        ("a,b\n1,2\n2,3\n3,four", "row 4, column 2.*'four'"),
        ("a,b\n1,cat\n2,dog\n3,4", "row 4, column 2.*among word labels"),
        ("a,b\nkg,m\n1,2\n3,4", "row 2, column 1.*header must be one row"),
        ("a,b\n1,2\n1,3,4\n5,6", "row 3, column 3.*no name"),
        ("a,a,b\n1,2,3", "More than one column is named 'a'"),
        ("1,x,3\n4,5,6\n7,8,9", "Row 1.*header=True"),
        ("0,1,2\n4.5,5.5,6.5", "Row 1.*header=True"),
        ('a,b\n"1,234",2\n5,6', "row 2, column 1.*thousands"),
        ("a;b\n1,5;2\n1.25;6\n2,5;1", "row 3, column 1.*one decimal mark"),
        ('a,b\n1.234,2\n"2,5",6', "row 2, column 1.*decimal="),
        ("a\tb\n1.234\t2,5\n5\t6", "row 2, column 1.*decimal="),
        ("a\tb\n1.234 €\t2\n5 €\t6", "row 2, column 1.*decimal="),
        ("2019,2020,2021\n1.5,2.5,3.5", "Row 1.*header=True"),
        ("land,2020,2019\nfig,15,25", "Row 1.*header=True"),
        ("400,410,420\n1.5,2.5,3.5", "Row 1.*header=True"),
        ("n,a,y\np,1,2\nq,2,3\nSubtotal,8,8\nr,4,4", "Row 4 says 'Subtotal'"),
        ("n,a,y\np,1,2\nq,2,3\nAverage,8,8", "Row 4 says 'Average'.*words="),
        ('a,b\n1,"cat\n2,dog', "quotation mark"),
        ("a\0,\0b\0\n\0001\0,\0002\0", "encoding="),
        (("1," * 20 + "\n") * 2, "transpose=True"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(ValueError, match=message):
        load(text)


@pytest.mark.parametrize("target", ["crop", 3])
def test_an_unknown_target_lists_the_columns(target):
    with pytest.raises(ValueError, match="'rain', 'sun', 'Yield'"):
        load(CLEAN, target)


def test_a_large_file_is_refused_without_being_read(tmp_path):
    with open(file := tmp_path / "huge.csv", "wb") as huge:
        huge.truncate(10**9)
    with open(file, "rb") as huge, pytest.raises(ValueError, match="limit of 20 MB"):
        try:
            rc.load_csv(huge)
        finally:
            assert huge.tell() < 21e6


@pytest.mark.parametrize(
    "separator, thousands, decimal",
    [",,.", ";.,", "; ,", ";\u202f,", ";'.", "\t,.", "\t.,", ",.,"],
)
@pytest.mark.parametrize("form", ["{}", "${}", "{} €"])
def test_any_number_format_gives_the_same_numbers(separator, thousands, decimal, form):
    rng = np.random.RandomState(0)
    values = (rng.normal(size=(30, 2)) * 10.0 ** rng.randint(8, size=(30, 2))).round(2)

    def written(value):
        digits = f"{abs(value):,.2f}".translate(str.maketrans(",.", thousands + decimal))
        return ("{}" if value >= 0 else rng.choice(["-{}", "({})"])).format(form.format(digits))

    table = pd.DataFrame(values, columns=["a", "y"]).map(written)
    x, y = load(table.to_csv(index=False, sep=separator))
    assert np.array_equal(np.column_stack([x, y]), values)
    assert np.array_equal(rc.split(table, y).x, values)


@pytest.mark.parametrize(
    "text, options, expected",
    [
        ('a,y\n"$436,900",1\n"$36,900",2', {}, [436_900, 36_900]),
        ('a,y\n"1,234",0.5\n5,2', {}, [1234, 5]),
        ("a;y\n2.150;0,5\n850;2", {}, [2150, 850]),
        ("a;y\n2.150;0.5\n850;2", {}, [2.15, 850]),
        ("a;y\n2,150;1\n850;2", {}, [2.15, 850]),
        ("a;y\n2.150;1\n850;2", {"decimal": ","}, [2150, 850]),
        ("a;y\n2.150;1\n850;2", {"decimal": "."}, [2.15, 850]),
        ("a,y\n2.150,1\n850,2", {"decimal": ","}, [2150, 850]),
        ('a,y\n"12,34,567",1\n"1,000",2', {}, [1_234_567, 1000]),
        ("a,y\n5%,1\n12.5 %,2", {}, [0.05, 0.125]),
        ("a,y\n-200.0,1\n-2e2,2\n200,3", {"gaps": [-200]}, [np.nan, np.nan, 200]),
    ],
)
def test_a_column_with_one_reading_gets_it(text, options, expected):
    assert np.array_equal(load(text, **options)[0]["a"], expected, equal_nan=True)


@pytest.mark.parametrize("header", [False, None])
def test_rows_with_gaps_are_no_title(header):
    text = ",,yes\nred,,no\nred,,yes\nblue,big,no\ngreen,small,yes\nred,big,no\nblue,small,yes"
    assert len(load(text, header=header)[1]) == 7


@pytest.mark.parametrize("header", [True, None])
@pytest.mark.parametrize("first", ["p,r,big,yes", "p,teal,huge,maybe"])
def test_a_header_over_words_may_lack_its_first_name(first, header):
    text = f",colour,size,label\n{first}\nq,g,small,no\ns,b,big,no\nt,r,small,yes"
    with pytest.warns(rc.SweepWarning, match="saved index"):
        x, y = load(text, header=header)
    assert ([*x, y.name], len(y)) == (["colour", "size", "label"], 4)


@pytest.mark.parametrize("cells", [["north", "south"] * 2, ["2024-01-02", "2024-01-01"]])
def test_an_unnamed_first_column_that_is_no_index_is_kept(cells):
    x, _ = load(",a,y" + "".join(f"\n{cell},1.5,2" for cell in cells))
    assert x["column 1"].tolist() == cells


@pytest.mark.parametrize(
    "rows",
    [
        "50,Good,100\n60,Poor,90\n70,Good,150\n80,Average,140",
        "50,Good,100\n70,Poor,80\n60,Average,90\n80,Average,140",  # a mean, by chance
        "50,Shell,100\n50,Total,90\n70,Esso,150",
        "50,Good,100\n60,Poor,90\n70,Good,110\n,Poor,100",
    ],
)
def test_a_level_that_sounds_like_a_summary_is_kept(rows):
    assert len(load(f"size,kind,price\n{rows}")[1]) == rows.count("\n") + 1


@pytest.mark.parametrize("label", ["Subtotal", "SUB-TOTAL:", "{} Total", "Total {}"])
def test_subtotals_are_left_out(label):
    rng = np.random.RandomState(0)
    clean = pd.DataFrame({"shop": np.repeat(list("pqrs"), [3, 1, 4, 2])})
    clean[["a", "y"]] = rng.uniform(0, 9, size=(10, 2)).round(1)
    text = "shop,a,y\n"
    for shop, rows in clean.groupby("shop"):
        text += rows.to_csv(index=False, header=False)
        text += f"{label.format(shop)},{rows.a.sum():.1f},{rows.y.sum():.1f}\n"
    text += f"Grand Total,{clean.a.sum():.1f},{clean.y.sum():.1f}"
    with pytest.warns(rc.SweepWarning, match="left out: row 5, 7, 12, 15, 16"):
        x, y = load(text)
    assert x.assign(y=y).to_dict() == clean.to_dict()
    assert len(load(text, words="shop")[1]) == 15


@pytest.mark.parametrize("words", [["EU", "NA", "AS"], ["+", "-", "neutral"], ["+", "-", "+"]])
def test_a_word_that_is_spelt_like_a_gap_is_never_lost(words):
    text = "word,size" + "".join(f"\n{word},{k}" for k, word in enumerate(words))
    for x in load(text)[0], {"word": words}:
        assert rc.split(x, [1, 2, 3]).x[:, 0].tolist() == words
    with pytest.raises(ValueError, match="a class or a gap.*gaps="):
        load(text, "word")
    assert load(text, "word", gaps=[""])[1].tolist() == words


def test_a_label_is_missing_only_if_its_mark_can_be_nothing_else():
    for text in "x,y\n1,male\nNA,NA\n3,female", "x,y\n1,male\n2,?\n3,female":
        assert load(text)[1].isna().tolist() == [False, True, False]
    for text in "x,y\n1,Asia\n2,NA\n3,Europe", "x,y\nNA,AS\n2,NA\n3,EU":
        with pytest.raises(ValueError, match="a class or a gap"):
            load(text)


QUOTED = 'item,kg,price\n"bolt,1,10\nnut,2,20\nnail,3,30\npipe 2",4,40\ncap,5,50'


AREAS = "area,y" + "".join(f"\n{100.7 + k} {{0}},{k}" for k in range(12))


@pytest.mark.parametrize(
    "text, message",
    [
        (QUOTED, "quotation mark in line 2 is not closed until line 5"),
        ("x,y\n1,+\n2,-\n3,+\n4,-", "'-' in 'y' could be a class or a gap.*gaps="),
        ("x,y\n1,EU\n2,NA\n3,EU\n4,NA", "'NA' in 'y'.*gaps="),
        ("m2;rent\n40;850\n95;2.150\n60;990", "row 3, column 2.*decimals or thousands"),
        ("code,y\n401,1\n250,2\nV12,3\n401,4", r"words=\['code'\]"),
        ("seat,y" + "".join(f"\n{k}A,{k}" for k in range(1, 13)), r"words=\['seat'\]"),
        *((AREAS.format(unit), "no unit") for unit in ("kg", "m2", "m²", "sq ft")),
        ("PK\x03\x04\x14\0\0\0", "Save it as CSV"),
        ("a,b\n1,2\n3,4\n" + "1" * 20_000 + "x,5", r"is '1{40}'…, which is not a number"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_could_be_misread_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        load(text)


def test_words_and_gaps_say_what_is_meant():
    assert len(load('a,b,y\n"one,\ntwo",1,2\nc,3,4', drop=None)[1]) == 2
    assert load("x,y\n1,+\n2,-\n3,+", gaps=[""])[1].tolist() == ["+", "-", "+"]
    assert load("x,y\n1,2\n-999,3", gaps=[-999])[0]["x"].isna().tolist() == [False, True]
    with pytest.raises(ValueError, match="'NA', which is neither a number nor in gaps="):
        load("x,y\n1,2\nNA,3\n4,5", gaps=["?"])
    rows = "401,EU,1\n250,NA,2\nV12,EU,4\n?,NA,8\n" * 6
    x, y = load("code,region,y\n" + rows, words=["CODE"], gaps=["?"])
    fit = rc.k_fold(rc.Linear(), rc.split(x, y), [1e-9])
    assert list(fit.coefficients()) == ["code=250", "code=401", "code=V12", "region=NA"]
    assert fit.predict({"code": 250, "region": "NA"}) == pytest.approx([2], abs=1e-3)


@pytest.mark.parametrize("first", [2100, 52100])
def test_postcodes_are_categories(first):
    rng = np.random.RandomState(0)
    place = rng.randint(25, size=300)
    x = pd.DataFrame({"zip": [f"{first + 10 * k:05}" for k in place]})
    y = pd.Series(rng.normal(size=25)[place] + 0.1 * rng.normal(size=300), name="y")
    from_file = load(x.assign(y=y).to_csv(index=False), words=["zip"] * (first > 9999))[0]
    for inputs in x, from_file:
        assert rc.k_fold(rc.Linear(), rc.split(inputs, y)).validation_error.min() < 0.03 * y.var()


@pytest.mark.parametrize(
    "above, below",
    [
        ("", "Average,2,3.33"),
        ("", ",6,10"),
        ("", ",2,3.33"),
        ("", "Total,6,10\nMean,2,3.3"),
        ("-,-,-\n", ""),
        ("---,:--:,--:\n", "```"),
    ],
)
def test_rows_that_are_not_points_are_left_out(above, below):
    with pytest.warns(rc.SweepWarning, match="left out"):
        x, y = load(f"name,a,y\n{above}p,1,2\nq,2,3\nr,3,5\n{below}")
    assert (x["a"].tolist(), y.tolist()) == ([1, 2, 3], [2, 3, 5])
    assert len(load("name,a,y\np,1,2\nq,2,3\nr,3,5\n,4,4")[1]) == 4
