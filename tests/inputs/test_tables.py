import csv
import gzip
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hicdelta.errors import InputError
from hicdelta.io.genome import read_chromsizes
from hicdelta.io.intervals import read_intervals, read_track
from hicdelta.io.tables import read_user_table
from hicdelta.io.text import numbers

TADS = [["chr1", 100_000, 1_500_000], ["chr2", 0, 300_000]]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "a table"

    def save(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@st.composite
def ways_to_save(draw):
    separator, ending = draw(st.sampled_from("\t,;")), draw(st.sampled_from(["\n", "\r\n", "\r"]))
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    above = draw(st.sampled_from(["", "# sample and matrix\n", "Results of 2024\n\n", f"sep={separator}\n"]))
    between = draw(st.sampled_from(["", "\n", separator * 2 + "\n", "# note\n"]))
    encoding, zipped = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])), draw(st.booleans())

    def write(rows):
        text = io.StringIO(above)
        text.seek(len(above))
        for row in rows:
            csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n").writerow(row)
            text.write(between)
        content = text.getvalue().replace("\n", ending).encode(encoding)
        return gzip.compress(content) if zipped else content

    return write


WORDS = st.text("ab1é ,;'\"$/", min_size=1, max_size=6).map(str.strip).filter(bool)


@given(st.lists(st.lists(WORDS, min_size=2, max_size=2), min_size=1, max_size=4), ways_to_save())
def test_a_table_reads_the_same_however_it_is_saved(saved, rows, write):
    table = read_user_table(saved(write([["Sample", " MATRIX"], *rows])), ["sample", "matrix"])
    assert table.to_numpy().tolist() == rows


INTERVAL = st.tuples(
    st.sampled_from(["1", "chrX", "2L"]), st.integers(0, 10**9), st.integers(0, 10**6), WORDS
)


@given(st.lists(INTERVAL, min_size=1, max_size=4), st.booleans(), ways_to_save())
def test_intervals_read_the_same_however_they_are_saved(saved, intervals, has_header, write):
    rows = [[chrom, start, start + length, name] for chrom, start, length, name in intervals]
    path = saved(write([["Chrom", "Start", "End", "Name"]] * has_header + rows))
    assert read_intervals(path).to_numpy().tolist() == rows


@given(st.text('chr1\t\n 0.,e"#-', max_size=40))
def test_any_text_is_read_or_refused(saved, text):
    try:
        table = read_intervals(saved(text))
    except InputError as error:
        assert "row" in str(error)
    else:
        assert ((table["start"] >= 0) & (table["start"] <= table["end"])).all()


def test_rows_keep_an_editors_numbers_and_na_stays_text(saved):
    path = saved(',ID,Cell type\n\n0,NA,"two\nlines"\n#1,b,c\n2,007\n')
    table = read_user_table(path, ["cell"], {"cell": ["barcode", "id"]})
    assert table.to_dict("index") == {
        3: {"cell": "NA", "cell_type": "two lines"},
        6: {"cell": "007", "cell_type": ""},
    }
    assert table.attrs["comments"] == [5]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,c\n1,2\n", "no column b"),
        ("a,b,B\n", "two columns are named b"),
        ('a,b\n"1,2\n3,4\n', "row 2: a quote is not closed"),
        ("a,b\nµ,2\n".encode("cp1252"), "not UTF-8"),
        (b"PK\x03\x04\x14\x00\x06\x00", "as CSV"),
        (gzip.compress(b"a,b\n1,2\n", mtime=0)[:-6], "truncated"),
    ],
)
def test_bad_tables(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_user_table(saved(content), ["a", "b"])


def test_numbers():
    assert numbers(pd.Series(["0,5", "1,234", "NA", "-2"]), "f").fillna(9).tolist() == [0.5, 1.234, 9, -2]
    assert numbers(pd.Series(["1,234.5", "0.25"]), "f").tolist() == [1234.5, 0.25]
    with pytest.raises(InputError, match="row 1: '1,234'"):
        numbers(pd.Series(["5", "1,234"]), "f")


@pytest.mark.parametrize(
    "content",
    [
        "track name=x\nbrowser position chr1:1-2\nchr1 100000   1500000\nchr2\t0\t300000",
        "1\t1e+05\t1.5e+06\n2.0\t0.0\t300,000\n",
        '"","chr","start","end"\n"1","chr1",100000,1500000\n"2","chr2",0,300000\n',
        "seqnames\tstart\tend\twidth\nchr1\t100001\t1500000\t1400000\nchr2\t1\t300000\t300000\n",
        "#chr1\tx1\tx2\tchr2\ty1\ty2\tcolor\n# juicer_tools version 1.22\n"
        "1\t100000\t1500000\t1\t100000\t1500000\t255,255,0\n2\t0\t300000\t2\t0\t300000\t255,255,0\n",
        '"chr" "start" "end"\n"1" 1 100000 1500000\n"2" 2 0 300000\n',
        "0,1,100000,1500000\n1,2,0,300000\n",
        "# TADs: chr start end\n1 100000 1500000\n2 0 300000\n",
        "1;100000;1500000;1;100000;1500000;255,255,0\n2;0;300000;2;0;300000;255,255,0\n",
        "chr1\t0\t100000\tgap\nchr1\t100000\t1500000\tdomain\nchr2\t0\t300000\tdomain\nchr2\t3\t4\tboundary\n",
        "chr from.id from.coord to.id to.coord tag size\nchr1 1 0 2 100000 gap 100000\n"
        "chr1 3 100000 30 1500000 domain 1400000\nchr2 1 0 6 300000 domain 300000\n",
        "chr1 3 100000 30 1500000 domain 1400000\nchr2 1 0 6 300000 domain 300000\n",
        "chr1\t100000\t1500000\tp1\t0\t.\t5.1\t3\t2\t50\nchr2\t0\t300000\tp2\t0\t.\t5.1\t3\t2\t50\n",
    ],
)
def test_each_callers_intervals(saved, content):
    table = read_intervals(saved(content), {"chr1": 1, "chr2": 1})
    assert table[["chrom", "start", "end"]].to_numpy().tolist() == TADS


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            '#!genome\n1\th\tgene\t11\t90\t.\t+\t.\tgene_id "G1"; gene_name "TP53";\n'
            '1\th\texon\t11\t20\t.\t+\t.\tgene_id "G1";\n1\th\tgene\t101\t190\t.\t-\t.\tgene_id "G2";\n',
            [["1", 10, 90, "TP53"], ["1", 100, 190, "G2"]],
        ),
        (
            "".join(
                f'1\tucsc\texon\t{start}\t{start + 9}\t.\t+\t.\tgene_id "A"; transcript_id "{name}";\n'
                for start, name in [(11, "a"), (51, "a"), (41, "b"), (81, "b"), (9001, "far")]
            ),
            [["1", 10, 90, "A"], ["1", 9000, 9010, "A"]],
        ),
        (
            "##gff-version 3\n1\te\tgene\t11\t90\t.\t+\t.\tID=g;Name=zld\n##FASTA\n>1\nACGT\n",
            [["1", 10, 90, "zld"]],
        ),
        (
            "##fileformat=VCFv4.2\n#CHROM\n1\t10\t.\tN\t<DEL>\t.\tPASS\tCIEND=0,1;END=90;SVTYPE=DEL\n"
            "1\t20\t.\tA\tC\t.\tPASS\tDP=3\n",
            [["1", 10, 90, "DEL"]],
        ),
        (
            "1\t10\t11\t1\t89\t90\tsv1\t.\t+\t-\tDEL\n1\t5\t6\t1\t1\t2\tsv2\t.\t+\t+\tINV\n"
            "1\t10\t11\t7\t50\t51\tsv3\t.\t+\t-\tTRA\n",
            [["1", 10, 90, "DEL"], ["1", 1, 6, "INV"], ["1", 10, 11, "TRA"], ["7", 50, 51, "TRA"]],
        ),
        ("1\t10\t11\t1\t89\t90\tsv1\t.\t+\t-\n", [["1", 10, 90, "+-"]]),
        ("9\t10\t11\t22\t89\t90\tsv1\t.\t+\t+\n", [["9", 10, 11, "++"], ["22", 89, 90, "++"]]),
        ("chrom1,pos1,chrom2,pos2,SVTYPE\n1,10,1,90,DUP\n", [["1", 10, 90, "DUP"]]),
        ("Gene,End,Start,Chromosome\nMYC,90,10,8\n", [["8", 10, 90, "MYC"]]),
    ],
)
def test_genes_and_variants(saved, content, expected):
    assert read_intervals(saved(content)).to_numpy().tolist() == expected


@pytest.mark.parametrize(
    "row",
    [
        "chr1\t1OO000\t1500000",
        "chr1\t1.2Mb\t2Mb",
        "chr1\t1.45E+08\t1.46E+08",
        "chr1\t915.000\t999.000",
        "chr1\t-5\t100",
        "chr1\t9\t5",
    ],
)
def test_a_bad_first_row_is_not_taken_for_a_header(saved, row):
    with pytest.raises(InputError, match="row 1"):
        read_intervals(saved(f"{row}\nchr2\t0\t300000\n"))


@pytest.mark.parametrize("content", ["", "track name=none\n", "chrom\tstart\tend\n"])
def test_no_intervals(saved, content):
    assert read_intervals(saved(content)).shape == (0, 4)


def test_a_track_and_chromosome_sizes(saved):
    track = read_track(saved("track type=bedGraph\n1;0;10;-0,5\n1;10;20;NA\n"), {"chr1": 20})
    assert track.fillna(9).to_numpy().tolist() == [["chr1", 0, 10, -0.5], ["chr1", 10, 20, 9]]
    assert read_chromsizes(saved("name,size\r\n01,500,7\r\nNA,20\r\n")) == {"01": 500, "NA": 20}


@pytest.mark.parametrize(
    ("name", "count", "first"),
    [
        ("diffdomain/GM12878_arrowhead.txt.gz", 9274, ["1", 144_835_000, 145_835_000, ""]),
        ("diffdomain/K562_SVs.bed", 45, ["10", 126_633_569, 126_728_569, "+-"]),
        ("formats/hicexplorer_domains.bed", 140, ["chr1", 4_400_000, 6_200_000, "ID_0.01_1"]),
        ("hg19/gm12878_ctcf.broadPeak.gz", 6089, ["chr22", 16_846_634, 16_869_580, ""]),
    ],
)
def test_real_files(data, name, count, first):
    table = read_intervals(data / name).fillna("")
    assert (len(table), table.iloc[0].tolist()) == (count, first)


SUMMARIES = [["Total"], ["TOTAL:", "", "2"], ["", "Grand Total", "1,700,000"], ["Mean size", "50000", "9e5"]]


@given(st.sampled_from([*SUMMARIES, ["Total (n = 2)", "2 rows", "=SUM(C2:C3)"]]), ways_to_save())
def test_a_summary_row_is_no_sample_and_no_chromosome(saved, summary, write):
    rows = [["total", "sum", "a.cool"], ["SUM 159", "1", "2"]]
    path = saved(write([["sample", "condition", "matrix"], *rows, summary]))
    assert read_user_table(path, ["sample", "condition", "matrix"]).to_numpy().tolist() == rows
    for tads in (TADS, [[*row, *row] for row in TADS], [[k, *row] for k, row in enumerate(TADS)]):
        assert read_intervals(saved(write([*tads, summary]))).iloc[:, :3].to_numpy().tolist() == TADS


def test_a_contrast_may_be_called_total(saved):
    table = read_user_table(saved("id,reference,target\ntotal,0,24\nTotal,1,\n"), ["reference", "target"])
    assert table.to_numpy().tolist() == [["total", "0", "24"]]


def test_a_table_that_was_pasted_with_its_code_fence(tmp_path):
    (tmp_path / "table").write_text("```csv\nreference,target\nwt,ko\n```\n")
    assert read_user_table(tmp_path / "table", ["reference", "target"]).to_numpy().tolist() == [["wt", "ko"]]
