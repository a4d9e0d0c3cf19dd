"""The published formats of vendors' tokens, as RE2 patterns."""

_ALNUM = "[A-Za-z0-9]"
_URLSAFE = "[A-Za-z0-9_-]"
_BASE64 = "[A-Za-z0-9+/]"
_JWT = rf"eyJ{_URLSAFE}{{10,}}\.eyJ{_URLSAFE}{{8,}}\.{_URLSAFE}{{16,}}"
_FLY_MACAROON = rf"fm(?:1[ar]|2)_{_BASE64}{{100,}}=*"

# Lengths are minimums: vendors lengthen their tokens, and a partly erased token would leak its end.
FORMATS = {
    "Anthropic key": rf"sk-ant-[a-z]{{2,8}}(?:\d\d)?-{_URLSAFE}{{20,}}",
    "OpenRouter key": r"sk-or-v1-[0-9a-f]{32,}",
    "OpenAI key": rf"sk-(?:proj|svcacct|admin)-{_URLSAFE}{{20,}}|sk-{_ALNUM}{{32,}}",
    "AWS access key ID": r"(?:AKIA|ASIA|ABIA|ACCA|A3T[A-Z0-9])[A-Z0-9]{16}\b",
    "Amazon Bedrock key": rf"(?:ABSK|bedrock-api-key-){_BASE64}{{100,}}=*",
    "GitHub token": (
        rf"ghs_\d+_{_URLSAFE}+\.{_URLSAFE}+\.{_URLSAFE}{{16,}}|gh[pousr]_{_ALNUM}{{30,}}|github_pat_\w{{40,}}"
    ),
    "GitLab token": (
        rf"(?:gl(?:pat|oas|dt|rtr?|cbt|ptt|ft|imt|agent|soat|ffct)-|GR1348941){_URLSAFE}{{20,}}"
        r"(?:(?:\.\w\w)?\.[a-z0-9]{9}\b)?"
    ),
    "Slack token": r"(?:xoxe\.)?(?:xox[abeoprs]|xapp)-\d+-[A-Za-z0-9-]{10,}",
    "Slack webhook": rf"https://hooks\.slack\.com/(?:services|workflows|triggers)/[\w/]{{16,}}{_ALNUM}{{16}}",
    "Discord webhook": rf"https://discord(?:app)?\.com/api/webhooks/\d+/{_URLSAFE}{{40,}}",
    "Stripe key": rf"[sr]k_(?:live|test|prod)_{_ALNUM}{{16,}}",
    "Webhook signing secret": rf"whsec_{_BASE64}{{24,}}=*",
    "Google API key": rf"AIza{_URLSAFE}{{35,}}",
    "Google OAuth secret": rf"GOCSPX-{_URLSAFE}{{24,}}|ya29\.(?:c\.)?{_URLSAFE}{{30,}}",
    "npm token": rf"npm_{_ALNUM}{{36,}}",
    "PyPI token": rf"pypi-AgE{_URLSAFE}{{50,}}",
    "RubyGems key": r"rubygems_[0-9a-f]{48,}",
    "SendGrid key": rf"SG\.{_URLSAFE}{{20,}}\.{_URLSAFE}{{40,}}",
    "Brevo key": rf"x(?:key|smtp)sib-[0-9a-f]{{64}}-{_ALNUM}{{16,}}",
    "Twilio key": r"SK[0-9a-f]{32}\b",
    "Hugging Face token": rf"hf_{_ALNUM}{{30,}}",
    "Groq key": rf"gsk_{_ALNUM}{{40,}}",
    "Perplexity key": rf"pplx-{_ALNUM}{{48,}}",
    "Docker Hub token": rf"dckr_[po]at_{_URLSAFE}{{24,}}",
    "DigitalOcean token": r"do[por]_v1_[0-9a-f]{64,}",
    "Shopify token": r"shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32,}",
    "Square token": rf"sq0(?:atp|csp)-{_URLSAFE}{{22,}}",
    "Databricks token": r"dapi[0-9a-f]{32,}(?:-\d+)?",
    "Vault token": rf"hv[sbr]\.{_URLSAFE}{{24,}}",
    "Linear key": rf"lin_api_{_ALNUM}{{32,}}",
    "Notion token": rf"ntn_{_ALNUM}{{40,}}",
    "Atlassian token": r"ATATT3[A-Za-z0-9_=-]{40,}",
    "Telegram bot token": rf"\d{{8,10}}:AA{_URLSAFE}{{33,}}",
    "age secret key": r"AGE-SECRET-KEY-1[A-Z0-9]{58,}",
    "Grafana token": rf"glsa_{_ALNUM}{{32}}_[0-9a-fA-F]{{8}}|(?:glc_|eyJrIjoi){_BASE64}{{32,}}=*",
    "Sentry token": rf"sntrys_eyJ{_BASE64}{{20,}}=*_{_BASE64}{{43,}}|sntry[uai]_[0-9a-f]{{64,}}",
    "Heroku key": rf"HRKU-{_URLSAFE}{{36,}}",
    "1Password secret": (
        r"ops_eyJ[A-Za-z0-9+/_-]{100,}=*|A3-[A-Z0-9]{6}-[A-Z0-9]{6}-?[A-Z0-9]{5}(?:-[A-Z0-9]{5}){3}"
    ),
    "Doppler token": rf"dp\.(?:ct|pt|st|sa|said|scim|audit)\.(?:[a-z0-9_-]{{2,35}}\.)?{_ALNUM}{{40,}}",
    "Postman key": r"PMAK-[0-9a-f]{24}-[0-9a-f]{34,}",
    "Airtable token": rf"pat{_ALNUM}{{14}}\.[0-9a-f]{{64,}}",
    "PlanetScale token": r"pscale_(?:tkn|oauth|pw)_[\w=.-]{31,}[\w=-]",
    "Fly.io token": rf"fo1_{_URLSAFE}{{43,}}|{_FLY_MACAROON}(?:,{_FLY_MACAROON})*",
    "Artifactory token": rf"AKCp{_ALNUM}{{69,}}|cmVmd{_ALNUM}{{59,}}",
    "JSON Web Token": _JWT,
}

# These have no prefix that sets them apart. Each is a mark to look for, and the whole token around it.
MARKED_FORMATS = {
    "Azure client secret": (r"\dQ~", r"[\w~.-]{3}\dQ~[\w~.-]{30,36}[\w~-]"),
    "Azure key": (
        r"JQQJ9[9DH]|\+ASt|ACDb|\+A(?:Sb|Eh|Rm)|AzCa",
        rf"{_ALNUM}{{52}}JQQJ9[9DH]{_ALNUM}{{18,30}}(?:==)?"
        rf"|{_BASE64}{{76}}(?:\+ASt|ACDb){_BASE64}{{6}}=="
        rf"|{_BASE64}{{33}}(?:\+A(?:Sb|Eh|Rm)|AzCa){_BASE64}{{6}}=",
    ),
    "Terraform token": (r"\.atlasv1\.", rf"{_ALNUM}{{14}}\.atlasv1\.[\w=-]{{60,200}}"),
    "Square token": (r"EAAA[\w-]{60}", r"EAAA(?!AA)[\w-]{60}"),
}
