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
    "Amazon Bedrock key": "ABSK" + noise(127) + "=",
    "Webhook signing secret": "whsec_" + noise(32),
    "RubyGems key": "rubygems_" + noise(48, HEX),
    "Brevo key": f"xkeysib-{noise(64, HEX)}-{noise(16)}",
    "Perplexity key": "pplx-" + noise(48),
    "Square token": "sq0atp-" + noise(22),
    "Grafana token": "glc_" + noise(120),
    "Sentry token": f"sntrys_eyJ{noise(120)}==_{noise(43)}",
    "Heroku key": "HRKU-AA" + noise(58),
    "1Password secret": "ops_eyJ" + noise(300),
    "Doppler token": "dp.st.prod." + noise(43),
    "Postman key": f"PMAK-{noise(24, HEX)}-{noise(34, HEX)}",
    "Airtable token": f"pat{noise(14)}.{noise(64, HEX)}",
    "PlanetScale token": "pscale_tkn_" + noise(43),
    "Fly.io token": f"fm2_{noise(150)}==,fm2_{noise(120)}",
    "Artifactory token": "AKCp" + noise(69),
    "Azure client secret": f"{noise(3)}8Q~{noise(34)}",
    "Azure key": f"{noise(52)}JQQJ99{noise(26)}",
    "Terraform token": f"{noise(14)}.atlasv1.{noise(67)}",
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


@pytest.mark.parametrize(
    "token",
    [
        "sk-ant-" + "usr-" + noise(90),
        "A3T" + noise(17, string.ascii_uppercase),
        "bedrock-api-key-" + noise(400) + "=",
        "sk_prod_" + noise(24),
        "glffct-" + noise(20),
        "GR1348941" + noise(20),
        f"glpat-{noise(40)}.{noise(9, HEX)}",
        f"glpat-{noise(40)}.01.{noise(9, HEX)}",
        "xoxe.xoxp-" + "1-" + noise(164),
        "dapi" + noise(32, HEX) + "-2",
        f"ghs_{noise(7, string.digits)}_eyJ{noise(33)}.eyJ{noise(300)}.{noise(86)}",
        f"{noise(76)}+ASt{noise(6)}==",
        "EAAA" + noise(60),
        f"glsa_{noise(32)}_{noise(8, HEX)}",
        "whsec_" + noise(43) + "=",
        "sntryu_" + noise(64, HEX),
        "cmVmd" + noise(59),
        "-".join(["A3", *(noise(length, "ABCDEFGH2345") for length in (6, 11, 5, 5, 5))]),
    ],
    ids=lambda token: token[:6],
)
def test_a_vendors_other_formats_are_found_to_their_last_character(token: str) -> None:
    assert secrets(f"Use {token}. Then wait.") == [token]


def test_a_picture_in_base64_holds_no_token() -> None:
    assert secrets(f"data:image/png;base64,{noise(90)}/EAAA{noise(60)}/{noise(80)}+ASt{noise(90)}") == []


def test_a_stock_password_is_an_example_only_in_a_program_listing() -> None:
    line = "password: 'secret123'"
    assert secrets(f"```js\nconnect({{ {line} }})\n```") == []
    assert secrets(f"```js\nconnect()\n```\n{line}") == ["secret123"]
    assert secrets(f"```yaml\n{line}\n```") == ["secret123"]
    assert secrets("```js\nconnect({ password: 'blue-Heron-42' })\n```") == ["blue-Heron-42"]


@pytest.mark.parametrize(
    "line",
    ["password: 't0pS3cret'", "user: 'alice', password: 'tulips7'", "user: 'abook', password: 'abook'"],
)
def test_other_kinds_of_example_count_only_outside_a_program_listing(line: str) -> None:
    assert secrets(f"```js\nconnect({{ {line} }})\n```") == []
    assert len(secrets(line)) == 1


def test_a_stock_user_does_not_excuse_a_strong_password() -> None:
    assert secrets("```js\nconnect({ user: 'alice', password: 'Xk29!vq8' })\n```") == ["Xk29!vq8"]


@pytest.mark.parametrize(
    "text", ["DB_PASSWORD= DEBUG=1 run", "wrong password #270", "ftp://ann:k9fjw2@host/"]
)
def test_what_only_stands_where_a_password_would_is_not_one(text: str) -> None:
    assert secrets(text) == []


def test_a_machine_can_really_be_called_server() -> None:
    assert secrets("ftp://ann:k9fjw2@server/") == ["k9fjw2"]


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
        ("db:\n  password: |\n    {}\n", "Xk29!vq8Lm0sPz"),
        ("api_key: >-\r\n  {}\r\n", noise(24)),
        ("Authorization: Bearer {}", noise(40)),
        ("password: {} for now", "Xk29'vq8Lm"),
        ("password: {}", 'Xk29"vq8Lm'),
        ('{{"password": "{}"}}', 'ab\\"c9Xk29vq8'),
        ('password: "{}"', "Summer(2024)!"),
        ("SECRET_KEY = '{}'", f"django-insecure-9f({noise(30)}"),
        ("password: {}\nuser: ann", "Xk(29vq8Lm"),
        ("password: {}", "Xk29<vq8Lm"),
        ("<password>{}</password>", "Xk29vq8Lm"),
        ("<ApiKey>{}</ApiKey>", noise(24)),
        ("| Password | {} |", "Xk29vq8Lm"),
        ("STRIPE_KEY={}", noise(32, HEX)),
        ("postgres://app@corp:{}@db/app", "Xk29vq8Lm"),
        ("curl -s -u deploy:{} https://ci.internal/", "Xk29vq8Lm"),
        ("curl https://ci.internal/ --user 'deploy:{}'", "Xk29!vq8Lm"),
        ("mysql -h db -u root -p{} shop", "Xk29vq8Lm"),
        ("mysqldump -u root -p'{}' shop", "Xk29 vq8Lm"),
        ("sshpass -p '{}' ssh web1", "Xk29vq8Lm"),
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
        "password = sha256(raw)",
        "password = md5(salt1, raw)",
        "password = rot13(\n    raw)",
        "password: Secret<Str2>",
        'password: "env(DB_PASS_2)"',
        'password: "process.env.SECOND"',
        "password: `read2(path).strip()`",
        "| Password | String | The user's |",
        "| User | Password | Notes |",
        "| token | `base64url` |",
        "<password>${DB_PASSWORD}</password>",
        "CACHE_KEY=" + noise(32, HEX),
        "STRIPE_PUBLISHABLE_KEY=" + noise(32),
        "SORT_KEY=created_2024",
        "curl -u deploy:$TOKEN https://ci.internal/",
        "curl -u user:password https://ci.internal/",
        "docker run -u 1000:1000 app",
        "mysql -u root -p shop2024",
        "mysql -P3306 --protocol=tcp",
        "mysql -e 'select 1' && mkdir -p2024-notes",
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


@pytest.mark.parametrize(
    ("host", "password", "is_secret"),
    [
        ("db.example.com", "tulips", False),
        ("203.0.113.7", "tulips", False),
        ("db.example.com", "Xk29!vq8", True),
        ("db.example.com.au", "tulips", True),
        ("192.168.1.20", "tulips", True),
        ("localhost", "tulips", True),
    ],
)
def test_a_weak_password_in_a_listing_is_excused_only_by_an_examples_host(
    host: str, password: str, is_secret: bool
) -> None:
    for line in (f"{{ host: '{host}', password: '{password}' }}", f"'mysql://shop:{password}@{host}/orders'"):
        assert secrets(f"```js\nconnect({line})\n```") == [password] * is_secret
        assert secrets(line) == [password]


def test_a_stock_password_in_a_url_is_an_example_only_for_localhost() -> None:
    assert secrets("amqp://guest:guest@localhost/") == []
    assert secrets("amqp://guest:guest@queue.internal/") == ["guest"]


def test_the_token_of_a_build_badge_is_public() -> None:
    assert secrets("![](https://ci.example.com/main.svg?style=shield&circle-token=81c0de5a7b3f49e2)") == []
