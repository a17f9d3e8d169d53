import textwrap

import pytest

from helpers.teaching.checker.statement_hints import find_faulty_statement


@pytest.fixture
def diagnose(run_cells):
    def diagnose_body(body):
        function = run_cells(f"def f():\n{textwrap.indent(body, ' ')}\n")["f"]
        return find_faulty_statement(function, pure_names=["centre"])

    return diagnose_body


@pytest.mark.parametrize(
    ("body", "mistake", "quotation"),
    [
        ("return 2 * (a - b) ** 1/2", "exponent without parentheses", "(a - b) ** 1 / 2"),
        ("return (a - b) ** -1/2", "exponent without parentheses", "(a - b) ** (-1) / 2"),
        ("return y.value_counts().values", "counts in the wrong order", "y.value_counts().values"),
        ("return a.all() == b.all()", "all before the comparison", "a.all() == b.all()"),
        ("return np.cov(X[:, j], y)[0, 0]", "variance for covariance", "np.cov(X[:, j], y)[0, 0]"),
        ("A = B = np.zeros(3)", "two names for one array", "A = B = np.zeros(3)"),
        ("np.where(std == 0, 1, std)", "result discarded", "np.where(std == 0, 1, std)"),
        ("centre(X)", "result discarded", "centre(X)"),
        ("return np.cov(X[y == k])", "missing rowvar", "np.cov(X[y == k])"),
        ("for j in range(m): W.append(U[:, -j])", "negative index from zero", "-j"),
        ("X = X - X.mean(axis=0)\nreturn B - X.mean(axis=0)", "mean taken after centring", "=0)"),
        ("total =+ x", "=+ for +=", "total = +x"),
        ("for i in R: s += i\nreturn s / i", "loop variable after the loop", "i"),
        ("for row in X: row = row / 2", "loop variable reassigned", "row = row / 2"),
        ("for k in R:\n d = X[k]\n S = d @ d\nreturn S", "last iteration only", "S = d @ d"),
        ("for j in R: z[i] = X[i, j]", "last iteration only", "z[i] = X[i, j]"),
        ("for j in R: w[j] /= w.sum()", "summary of overwritten entries", "w[j] /= w.sum()"),
        ("for x in X:\n s += x\n s /= n", "total rescaled inside the loop", "s /= n"),
        ("for row in X:\n for x in row: s += x\n sums.append(s)", "variable not reset", "s"),
    ],
)
def test_faulty_statement_is_named_and_quoted(diagnose, body, mistake, quotation):
    name, message = diagnose(body)
    assert name == mistake and f"{quotation}`" in message.partition("` ")[0] + "`"


@pytest.mark.parametrize(
    "body",
    [
        "return (a - b) ** (1 / 2)",
        "return y.value_counts().sort_index().values",
        "return np.cov(x, y)[0, 1], len(X[y == k])",
        "a = b = 0",
        "x.sort()\nW.append(x)\nnp.fill_diagonal(A, 0)\nnp.sqrt(A, out=A)\nupdate(A)",
        "return np.cov(X.T), np.cov(X, rowvar=False), np.cov(z), np.cov(X[:, j])",
        "for j in range(1, m + 1): W.append(U[:, -j])",
        "G = G - G.mean(axis=1, keepdims=True)\nreturn G - G.mean(axis=0)",
        "for i in R:\n if x[i]: break\nreturn i",
        "for i in R: s += i\nfor i in R: s += i",
        "for i in R: s += i\nprint(i)\nreturn s",
        "for _ in R:\n v = A @ v\n eigenvalue = v @ v\nreturn eigenvalue",
        "for x in X:\n labels, counts = count(x)\n y.append(labels[counts.argmax()])\nreturn y",
        "for j in R:\n buffer[:] = X[j]\n y.append(buffer.sum())",
        "for j in R: Z[:, j] -= Z[:, j].mean()",
        "for x in X: s = s + x\nreturn s",
        "for row in X:\n s = 0\n for x in row: s += x\n sums.append(s)",
        "for row in X:\n for x in row: s += x\n print(s)\nreturn s",
    ],
)
def test_valid_statement_is_not_reported(diagnose, body):
    assert diagnose(body) is None
