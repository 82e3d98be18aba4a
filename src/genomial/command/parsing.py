"""From a command line, and the settings file that it names, to one value for each option."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NoReturn

import genomial
from genomial.command.options import COMMANDS, CONFIG, Option
from genomial.command.outcomes import Exit

_EXIT_CODES = f"""exit codes:
  {Exit.DONE:<4d} done
  {Exit.FAILED:<4d} a file could not be opened or written, or an extra is missing
  {Exit.REFUSED:<4d} an option, a table or a saved search was refused
  {Exit.MISSED_TOLERANCE:<4d} no formula meets --tolerance
  {Exit.INTERRUPTED:<4d} interrupted; a fit still prints and saves what it has found"""


class _Parser(ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(
            formatter_class=RawDescriptionHelpFormatter, allow_abbrev=False, **settings
        )

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}. See {self.prog} --help.")


def parse(arguments: Sequence[str] | None) -> Namespace:
    """An option that was not given is None. Help and the version raise `SystemExit`."""
    parser = _parser()
    given, unknown = parser.parse_known_args(arguments)
    if given.version or not given.command:
        print(f"genomial {genomial.__version__}" if given.version else parser.format_help())
        parser.exit(Exit.DONE if given.version else Exit.REFUSED)
    options = COMMANDS[given.command].options
    if unknown:
        flags = [option.name for option in options if option.name.startswith("-")]
        advice = _suggest(unknown[0], flags) if unknown[0].startswith("-") else "Quote any spaces."
        raise ValueError(f"genomial {given.command} does not take {unknown[0]!r}. {advice}")
    settings = _read_settings(CONFIG.read(given.config)) if given.config else {}
    for option in options:
        if (texts := getattr(given, option.key)) is not None:
            setattr(given, option.key, _value(option, texts, option.label))
        elif option.key in settings:
            place = f"{option.key} in {given.config}"
            value = _value(option, settings[option.key], place)
            setattr(given, option.key, Path(given.config).parent / value if option.file else value)
    return given


def _parser() -> ArgumentParser:
    examples = "".join(f"  {command.example}\n" for command in COMMANDS.values())
    parser = _Parser(
        prog="genomial",
        description=genomial.__doc__,
        epilog=f"examples:\n{examples}\n{_EXIT_CODES}",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    for name, command in COMMANDS.items():
        arguments = [option.label for option in command.options if option.name[0] != "-"]
        subparser = commands.add_parser(
            name,
            prog=f"genomial {name}",
            help=command.summary,
            usage=f"%(prog)s {' '.join(arguments)} [options]",
            description=f"{command.summary}\n\nexample:\n  {command.example}",
        )
        for title, options in command.groups.items():
            group = subparser.add_argument_group(title)
            for option in options:
                names = filter(None, (option.alias, option.name))
                group.add_argument(*names, help=option.help, **_manner(option))
    return parser


def _manner(option: Option) -> dict[str, Any]:
    if option.placeholder is None:
        return {"action": "store_const", "const": "true"}
    several = {"action": "extend", "nargs": "+"} if option.takes_several else {}
    return {"metavar": option.placeholder, **several}


def _value(option: Option, given: object, place: str) -> Any:
    """A value in a settings file is turned into the text of a command line, and read as that."""
    if isinstance(given, dict):
        given = [f"{name}={_text(value)}" for name, value in given.items()]
    try:
        if option.takes_several:
            texts = map(_text, given if isinstance(given, list) else [given])
            return [each for text in texts for each in option.read(text)]
        if isinstance(given, list):
            raise ValueError("expected one value, not several")
        return option.read(_text(given))
    except ValueError as error:
        raise ValueError(f"{place}: {error}.") from None


def _suggest(name: str, choices: Collection[str]) -> str:
    from genomial.core.suggestions import suggest  # the core imports NumPy, and help is quick

    return suggest(name, choices)


def _text(value: object) -> str:
    return str(tuple(value) if isinstance(value, list) else value)


def _read_settings(path: Path) -> dict[str, Any]:
    """One file can serve all commands, so it may hold the options of any."""
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"{path} is not TOML in UTF-8: {error}. Correct it.") from None
    options = [each for command in COMMANDS.values() for each in command.options]
    keys = {o.key: o.key for o in options if o.name.startswith("-") and o is not CONFIG}
    keys |= {option.argument: option.key for option in options if option.argument}
    settings = {}
    for name, value in document.items():
        if (key := keys.get(name.replace("-", "_").lower())) is None:
            raise ValueError(f"{path} has the unknown setting {name!r}. {_suggest(name, keys)}")
        if key in settings:
            raise ValueError(f"{path} sets {key} twice, once as {name!r}. Remove one.")
        settings[key] = value
    return settings
