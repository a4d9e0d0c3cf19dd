"""Tokens are assembled at run time, so that no scanner trips on this file."""

import random
import string

import pytest

from console.text.detectors import Hit, detect, mask


def noise(length: int, alphabet: str = string.ascii_letters + string.digits) -> str:
    return "".join(random.Random(length).choices(alphabet, k=length))


def secrets(text: str) -> list[str]:
    return [text[hit.start : hit.end] for hit in detect(text) if hit.kind == "secret"]


HEX = "0123456789abcdef"
TOKENS = {
    "Anthropic key": "sk-ant-api03-" + noise(93) + "AA",
    "OpenRouter key": "sk-or-v1-" + noise(64, HEX),
    "OpenAI key": "sk-proj-" + noise(120),
    "AWS access key ID": "AKIA" + noise(16, string.ascii_uppercase),
    "GitHub token": "ghp_" + noise(36),
    "GitLab token": "glpat-" + noise(20),
    "Slack token": "xoxb-" + noise(12, string.digits) + "-" + noise(24),
    "Slack webhook": "https://hooks.slack.com/services/" + f"T{noise(8)}/B{noise(9)}/{noise(24)}",
    "Discord webhook": "https://discord.com/api/webhooks/" + f"{noise(18, string.digits)}/{noise(68)}",
    "Stripe key": "sk_live_" + noise(24),
    "Google API key": "AIza" + noise(35),
    "Google OAuth secret": "GOCSPX-" + noise(28),
    "npm token": "npm_" + noise(36),
    "PyPI token": "pypi-AgE" + noise(150),
    "SendGrid key": f"SG.{noise(22)}.{noise(43)}",
    "Twilio key": "SK" + noise(32, HEX),
    "Hugging Face token": "hf_" + noise(34),
    "Groq key": "gsk_" + noise(52),
    "Docker Hub token": "dckr_pat_" + noise(27),
    "DigitalOcean token": "dop_v1_" + noise(64, HEX),
    "Shopify token": "shpat_" + noise(32, HEX),
    "Databricks token": "dapi" + noise(32, HEX),
    "Vault token": "hvs." + noise(90),
    "Linear key": "lin_api_" + noise(40),
    "Notion token": "ntn_" + noise(46),
    "Atlassian token": "ATATT3" + noise(180),
    "Telegram bot token": noise(10, string.digits) + ":AA" + noise(33),
    "age secret key": "AGE-SECRET-KEY-1" + noise(58, string.ascii_uppercase),
    "JSON Web Token": f"eyJ{noise(33)}.eyJ{noise(60)}.{noise(43)}",
}
BEGIN, END = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))


@pytest.mark.parametrize("rule", TOKENS)
@pytest.mark.parametrize("sentence", ["{}", "Use {}.", "é {}, then", "**{}**", "API_KEY={}", '"a\\n{}"'])
def test_a_vendor_token_is_found_whole_and_named(rule: str, sentence: str) -> None:
    start = sentence.index("{")
    assert detect(sentence.format(TOKENS[rule])) == [Hit("secret", start, start + len(TOKENS[rule]), rule)]


@pytest.mark.parametrize("rule", TOKENS)
def test_a_masked_token_shows_only_what_other_tokens_of_its_type_share(rule: str) -> None:
    token = TOKENS[rule]
    sibling = token[:-12] + token[-12:][::-1]
    assert mask("secret", token) == mask("secret", sibling)
    assert len(mask("secret", token).rstrip("•")) <= len("sk_live_")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\\n", "\n> "])
def test_a_private_key_is_found_from_header_to_footer(newline: str) -> None:
    key = newline.join([BEGIN, "Proc-Type: 4,ENCRYPTED", noise(64), noise(63), "Qw==", END])
    assert secrets(f"Key: {key} and more") == [key]


def test_a_private_key_without_its_footer_is_found() -> None:
    assert secrets(f"{BEGIN}\n{noise(64)}\nThat is all.") == [f"{BEGIN}\n{noise(64)}"]


@pytest.mark.parametrize(
    ("sentence", "value"),
    [
        ("postgres://app:{}@db.example.org/app", "s3cr3t!x"),
        ("redis://:{}@cache:6379", "p@ss9word"),
        ("password: {}", "hunter2"),
        ("- **Password:** {}\n", "swordfish"),
        ("- **Password**: `{}`", "Tr0ub4dor&3"),
        ('{{"password": "{}"}}', "correct horse battery staple"),
        ("DB_PASS={} ./run", "tulips"),
        ("Server=db;Pwd={};Port=1", "k9!fjw"),
        ("The password is {}.", "swordfish"),
        ("The password is **{}**, she said", "blue-Heron-42"),
        ("The password for the staging database is {} until May", "Winter2026!"),
        ("The wifi password is “{}”", "open sesame"),
        ("Sign in with password {} and wait", "Winter2026!"),
        ("API_KEY={}", noise(32, HEX)),
        ("aws_secret_access_key = {}", noise(30) + "/" + noise(9)),
        ("The API key is {}.", noise(24)),
        ("https://example.org/?token={}&page=2", noise(24)),
        ("[https://example.org/?token={}](https://example.org/)", noise(24)),
        ("[![Build](https://example.org/status?token={})](https://example.org/)", noise(24)),
        ("https://example.org/map.png?api_key={}", noise(24)),
        ("https://example.org/map.png?zoom=3&access_token={}", noise(24)),
        ("https://example.org/chart.svg?client_secret={}", noise(24)),
        ("password: {}", "k9]fjw"),
        ("Authorization: Bearer {}", noise(40)),
    ],
)
def test_a_secret_is_known_by_the_words_around_it(sentence: str, value: str) -> None:
    text = sentence.format(value)
    assert [(hit.kind, text[hit.start : hit.end]) for hit in detect(text)] == [("secret", value)]


@pytest.mark.parametrize(
    "text",
    [
        "ghp_" + "x" * 36,
        "AKIA" + "IOSFODNN7EXAMPLE",
        "sk-ant-api03-" + "your-key-goes-in-here",
        f"{BEGIN}\n...\n{END}",
        "postgres://user:password@localhost/app",
        "postgres://app:${DB_PASSWORD}@localhost/app",
        "API_KEY=<your key>",
        "API_KEY=YOUR_API_KEY_1",
        "api_key = os.environ['KEY_2']",
        "password: ********",
        "password: $DB_PASSWORD",
        "password: string",
        "password = form.password",
        "PWD=/Users/ana",
        "_authToken=MYTOKEN1",
        "https://abc:xyz@example.com",
        "PWD=/home/ana",
        "The password is stored in 1Password.",
        "The password is incorrect.",
        "The password is at least 12 characters.",
        "max_tokens=10000000",
        "next_page_token: " + noise(24),
        "Bearer authentication is required",
        f"![Coverage](https://example.org/badge.svg?style=flat&token={noise(10)})",
        f"![Coverage](https://example.org/badge.svg?token={noise(10)})",
    ],
)
def test_placeholders_and_talk_about_secrets_are_not_secrets(text: str) -> None:
    assert secrets(text) == []
