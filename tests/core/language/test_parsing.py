import numpy as np
import pytest

from genomial import Model


@pytest.mark.parametrize(
    "text",
    [
        *("-a**2", "a**-b", "a**b**0.5", "2**-a*b", "a - b - 1", "a/b/2", "a - -b", "+a*-b"),
        *("(-2)**2*a", "-2**2*a", "1e-3*a + .5 + 5.", "max(a, min(b, 1))", "a*(b + 1)/(a - b)"),
    ],
)
def test_text_means_what_it_means_in_python(text):
    predicted = Model.parse(text, ["a", "b"]).predict([1.5, 2.5])
    np.testing.assert_allclose(predicted, eval(text, {"a": 1.5, "b": 2.5}), rtol=1e-14)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is missing here"),
        ("speed +", "character 7 .* is missing here"),
        ("2 speed", "character 2 .* expected one of"),
        ("speed^2", r"write powers with '\*\*'"),
        ("(speed", "closing bracket"),
        ("speed)", "opening bracket"),
        ("1,5*speed", "decimals with a point"),
        ("sped", "Did you mean 'speed'"),
        ("Sin(speed)", "Did you mean 'sin'"),
        ("log(speed, 2)", "log takes 1"),
        ("__import__('os').getcwd()", "unknown function"),
        ("speed.real", "write the formula alone"),
        ("(" * 20_000, "at most 10,000"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_text_is_explained(text, message):
    with pytest.raises(ValueError, match=message):
        Model.parse(text, ["speed"])


def test_inputs_are_numbered_by_default():
    assert Model.parse("x2 - x0").names == ("x0", "x1", "x2")
