"""The words that health remarks are known by, in English and German. Each is an RE2 pattern."""

# Words that mean nothing else. Spaces separate them, and an underscore stands for a space or a hyphen.
_CONDITIONS = r"""
diabet(?:es|ic|iker\w*) prediabet\w+ asthma\w* epilep\w+ cancer leuka?emia lymphoma? melanoma? tumou?rs?
(?:osteo)?arthritis osteoporos\w+ fibromyalgi\w+ lupus multiple_s[ck]leros\w+ parkinson'?s? alzheimer'?s?
dementia crohn'?s? colitis co?eliac endometrios\w+ hypertension hypothyroid\w* hyperthyroid\w* hashimoto'?s
migraines? eczema psoriasis ana?emi[ac] hepatitis tuberculosis pneumonia bronchitis cirrhosis sciatica
glaucoma cataracts? tinnitus apno?ea schlafapnoe insomnia narcolepsy arrhythmia fibrillation angina gout
shingles concussion hernia appendicitis sepsis incontinen\w+ scoliosis cerebral_palsy cystic_fibrosis
sickle_cell down'?s?_syndrome? dyslexi[ac] dyspraxi[ac] autis(?:m|tic|mus|tisch\w*|t|tin) asperger'?s?
bipolar\w* schizophreni\w+ anorexi\w+ bulimi\w+ alcoholism paraplegi\w+ quadriplegi\w+ amputee anaphyla\w+
pregnan(?:t|cy) miscarri\w+ post(?:natal|partum) long_covid chronic_(?:pain|fatigue|illness|back)
(?:heart|kidney|liver|lung|thyroid|autoimmune|lyme)_(?:attack|condition|disease|failure|problems?)
(?:high|low)_blood_(?:pressure|sugar) high_cholesterol (?:eating|anxiety|panic|personality|sleep)_disorder
panic_attacks? (?:slipped|herniated)_dis[ck] (?:hearing|sight|vision)_loss hard_of_hearing
(?:visually|hearing)_impaired partially_sighted colou?r_?blind (?:lactose|gluten)_intoleran\w+ hay_fever
allerg(?:y|ies) terminally_ill immunocompromised bad_(?:back|knee|hip) (?:kidney|gall)_stones
(?:years?|months?)_sober
(?:rücken|knie|gelenk|brust)schmerzen
(?:hb)?a1c vertigo menopaus\w+ gelähmt
(?-i:HIV|ADHD|ADHS|PTSD|PTBS|COPD|OCD|IBS|PCOS|IVF)
\w+krebs krebs(?:erkrankung|diagnose|patient|krank)\w* leukämie \w+tumor demenz\w* arthrose rheuma\w* migräne
neurodermitis schuppenflechte zöliakie bluthochdruck herz(?:infarkt|fehler|schwäche|insuffizienz|krank\w*)
herzrhythmus\w+ schlaganfall bandscheiben\w+ lungenentzündung gehirnerschütterung gürtelrose
schilddrüsen\w+ nieren(?:insuffizienz|versagen|steine) (?:angst|ess|schlaf|zwangs)störung\w* panikattacke\w*
depressionen depressiv\w* magersucht alkohol(?:krank|abhängig|iker)\w* legastheni\w+ schwanger\w* fehlgeburt
\w*allergie\w* \w*allergiker\w* heuschnupfen (?:laktose|gluten|fruktose|histamin)\w*(?:toleran|träglich)\w+
schwerhörig\w* gehörlos\w* (?:seh|geh|schwer|hör)behinder\w+ querschnitt\w*lähm\w+ pflege(?:grad|bedürftig)\w*
krank(?:geschrieben|gemeldet|schreibung) arbeitsunfähig
"""
_TREATMENTS = r"""
chemo(?:therap\w+)? radiotherapy dialys(?:is|e) physio(?:therap(?:y|ie))? psychotherap(?:y|ie)
hospitali[sz]ed hospice mastectomy hysterectomy biopsy c_section
(?:hip|knee)_replacement (?:kidney|liver|heart|lung)_transplant pacemaker wheelchair hearing_aids? crutches
guide_dog inhaler epi_?pen prosthe(?:sis|tic) mobility_scooter antidepress\w+ antibioti[ck]\w* blood_thinners?
beta_?blockers? statins? insulin\w* metformin ozempic sertralin\w* fluoxetin\w* (?:es)?citalopram prozac
zoloft lexapro venlafaxin\w* xanax diazepam lorazepam ritalin adderall methylphenidat\w* warfarin marcumar
lisinopril ramipril amlodipin\w* \w+vastatin (?:levo|l_)thyroxin\w* prednis\w+ methotrexat\w* omeprazol\w*
gabapentin lamotrigin\w* tramadol oxycodon\w* methadon\w* morphine? salbutamol albuterol tamoxifen
strahlentherapie reha krankengymnastik \w*herzschrittmacher rollstuhl(?:fahrer\w*)? rollator hörgerät\w*
krücken \w*prothese blindenhund blutverdünner kaiserschnitt (?:knie|hüft|herz|augen|rücken|schulter)_op
"""
TERMS = [term.replace("_?", "_").replace("_", "[ _-]?") for term in (_CONDITIONS + _TREATMENTS).split()]

_PART = r"(?:arm|leg|wrist|ankle|hip|knee|foot|shoulder|ribs?|collarbone|back|heart|eye|brain|spinal|acl)"
_AILMENT = (
    r"(?:depression|anxiety|burn-?out|covid(?:-19)?|the flu|flu|seizures?|(?-i:MS|ALS)|a stroke|a disability"
    r"|(?:an? )?(?:\w+ )?addiction)"
)
_DEGREE = (
    r"(?:(?:severe|chronic|clinical|mild|bad|major|social|severely|legally|registered|very|seriously) )?"
)
_ALLERGEN = (
    r"(?:\w*nuts?|shellfish|fish|eggs?|dairy|milk|gluten|wheat|soya?|sesame|latex|\w+cillin|pollen"
    r"|bees?|wasps?|cats?|dogs?|dust|nickel|aspirin|ibuprofen|codeine|sulfa|\w+berries|seafood)"
)

# Words with other meanings ("stroke", "blind", "diagnosis") count only in these wordings.
WORDINGS = [
    rf"(?:has|have|had|having|battl\w+|her|his|my|(?-i:[A-Z][a-z]+)'s) {_DEGREE}{_AILMENT}",
    r"(?:(?:off|work|sick|lives|living|struggl\w+|diagnosed|down|ill) with|(?:suffer|recover)\w* from|due to"
    rf"|(?:treated|treatment|medication|therapy|leave) for|history of|because of) {_DEGREE}{_AILMENT}",
    r"(?:lost|losing) (?:\w+ of )?(?:her|his|my) (?:sight|eyesight|hearing)",
    rf"(?:is|am|'s|'m|was|being|went) {_DEGREE}(?:deaf|blind|depressed|suicidal|ill|unwell|an alcoholic)",
    rf"allergic to (?:\w+ )?{_ALLERGEN}",
    rf"(?:broke|broken|fractured|sprained|tore|torn|injured|dislocated) "
    rf"(?:her |his |my |an? )?(?:\w+t )?{_PART}",
    rf"(?:{_PART}|bypass|had|having|after|s?he needs|from|undergo\w*|underwent|her|his|my) surgery",
    r"(?:her|his|my|sees|seeing|saw|referred to) (?:an? |the )?(?:psychiatr|oncolog|cardiolog|neurolog)ist",
    r"(?:her|his|my) (?:appendix|tonsils|gall ?bladder)|(?:mri|x-ray|ct scan) (?:on|of) (?:her|his|my)",
    rf"{_PART} (?:injury|pain|operation)",
    r"(?:on|off on) (?:sick|medical) leave|off sick|signed off (?:sick|with)|called in sick",
    r"(?:is|was|been|currently|still) in (?:the )?(?:hospital|rehab|therapy|remission|intensive care)",
    r"(?:admitted to|discharged from) (?:the )?hospital|(?:sees|seeing|her|his|my) (?:a )?therapist",
    r"(?:she|he|i) (?:was |is |has been |got )?(?:\w+ly )?diagnosed with|tested positive for",
    r"(?:takes|taking|on|her|his|my) (?:\w+ ){0,2}(?:medication|meds|painkillers)",
    r"expecting (?:a baby|twins|her \w+ (?:child|baby))|blood (?:type|group):? (?:is )?(?:ab|[abo0])",
    r"(?:ist|bin|war) (?:\w+ ){0,3}(?:krank|erkrankt|erblindet|taub|blind)",
    r"(?:hat|hatte|an|wegen) krebs|(?:hat|hatte) (?:\w+ ){0,3}eine op",
    r"verträgt kein\w* (?:laktose|gluten|milch)",
    r"(?:liegt|lag|ist|war|muss) (?:\w+ ){0,3}(?:im|ins) krankenhaus",
    r"(?:hat|hatte|wegen|nach|unter|an) (?:eine[mnr]? )?(?:\w+ )?"
    r"(?:depression|burn-?out|corona|grippe|(?-i:MS))",
    r"allergisch (?:gegen|auf) "
    r"(?:\w*nüsse|\w+cillin|\w*pollen|latex|gluten|milch\w*|katzen\w*|\w+stiche|soja)",
    r"(?:wurde|wird) (?:\w+ ){0,3}a[mn] (?:\w+ ){1,2}operiert",
    r"(?:ihrer|seiner|meiner) (?:op|operation|therapie)",
    r"(?:arm|bein|fuß|hüfte|handgelenk|rippen?) gebrochen|in (?:\w+ischer |ärztlicher )behandlung|blutgruppe",
    r"(?:nimmt|nehme|braucht) (?:\w+ ){0,3}(?:medikamente|tabletten|schmerzmittel)",
]
