"""Whether a column stands for people, by its heading or its cells. Then no model holds it."""

import re

import numpy as np
import pandas as pd

FEW = 12  # More values than this may be known by their look alone.
SHORT = 6  # digits of a number whose heading says that it is personal
LONG = 9  # digits of any other


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PEOPLE = words(
    """patient subject participant respondent person people customer cust member user student pupil
    employee emp worker staff donor guest passenger client individual resident citizen voter tenant
    landlord applicant candidate contact recipient sender payee payer beneficiary borrower buyer
    seller holder policyholder cardholder claimant insured subscriber visitor attendee volunteer
    owner author writer editor reviewer approver assignee requester reporter signatory witness
    manager supervisor director boss colleague operator technician engineer analyst inspector
    auditor officer clerk cashier agent rep representative salesperson salesman saleswoman broker
    adviser advisor consultant contractor driver pilot courier waiter doctor physician surgeon
    nurse clinician therapist dentist gp carer caregiver teacher tutor instructor lecturer coach
    trainer player athlete lawyer attorney defendant plaintiff victim suspect offender inmate
    parent mother father guardian spouse child kin interviewer interviewee who
    accountant actor apprentice artist assistant caller captain chef designer developer handler
    husband installer intern investigator investor judge mechanic mentor midwife nominee packer
    paramedic pharmacist picker presenter professor referee researcher secretary shareholder speaker
    trainee trustee wife leader salesrep accountholder teammember createdby
    kunde mitarbeiter cliente empleado paciente"""
)
NAMES = words(
    """surname forename firstname lastname fullname givenname familyname middlename nickname
    username fname lname initials login vorname nachname prénom prenom apellido apellidos"""
)
NAME = words("name nm nom nombre nome naam")
BEFORE_NAME = words("first last full given family middle maiden legal preferred nick display sur")
# After a person or a thing, these do not change what the heading names.
LABELS = NAME | words("id no nr num number code ref key label desc description")
THINGS = words(
    """product prod sku item article part model material brand make variety species breed genus
    dish drink food fruit plant animal drug medicine medication diagnosis disease condition symptom
    procedure treatment test service plan package project task activity event campaign course
    programme program degree major book film movie song album show game sport title job role
    position occupation profession grade level type kind class category subcategory group segment
    sector industry status stage reason cause method channel source colour color style size genre
    language currency holiday month day machine device vehicle car ship tool equipment asset file
    ean gtin upc isbn barcode company firm business organisation organization employer supplier
    vendor manufacturer maker publisher bank fund airline carrier agency party team club league
    department dept division unit office school college university hospital clinic ward hotel
    restaurant store shop branch site warehouse factory building room place location area zone
    district region county state province country nation nationality continent city town village
    borough suburb neighbourhood neighborhood municipality territory market street road station
    stop port airport route origin destination venue park river lake island zip postcode"""
)
# Under a heading such as `member` or `customer`, these say what someone is, and not who.
KINDS = words(
    """yes no y n t f m true false 0 1 none other unknown male female man woman men women adult
    child senior junior new old returning existing regular loyal casual member nonmember non-member
    guest subscriber customer retail wholesale business private corporate consumer internal
    external inpatient outpatient active inactive gold silver bronze basic standard premium vip
    full-time part-time mother father both self owner tenant"""
)
# Common given names and surnames. They tell names of one word, or in small letters.
COMMON = words(
    """james john robert michael william david richard joseph thomas charles daniel matthew mark
    paul andrew peter george edward jack harry oliver noah liam ben sam tom bob bill joe jim mike
    dave chris alex adam alan brian carl eric frank fred henry ian jacob jason kevin luke max nick
    oscar ryan simon steve tim mary patricia jennifer linda elizabeth barbara susan jessica sarah
    sara karen nancy lisa emily emma olivia sophia sofia mia ava anna ann anne alice amy carol
    claire clara diana elena eva eve grace hannah helen jane julia kate laura lucy maria nina rachel
    ruth zoe mohammed muhammad ahmed ali omar hassan fatima aisha hamid priya raj amit wei yuki
    juan jose carlos luis ana pedro marco luca hans jan lars pierre marie ivan olga smith johnson
    williams brown jones miller davis wilson anderson taylor moore jackson martin lee thompson
    harris clark lewis robinson walker young allen king wright scott hall adams baker nelson evans
    roberts turner davies hughes murphy kelly garcia rodriguez martinez hernandez lopez gonzalez
    perez sanchez silva santos rossi müller schmidt schneider fischer weber meyer dubois novak
    kowalski ivanov khan patel singh kumar sharma wang li zhang liu chen yang kim nguyen tanaka sato
    cohen"""
)
PARTICLES = words("de del della di da dos du la le van von der den ter ten bin ibn al el y")
CHINESE_OR_KOREAN = (
    "[王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马朱胡郭何林高罗郑梁佐鈴田伊渡山中小加]"
    "[\u4e00-\u9fff\u3040-\u30ff ]{1,4}|[김이박최정강조윤장임][\uac00-\ud7a3]{1,3}"
)
ROLE = re.compile(r"^head of |\b(?:next of kin|(?:team|project|shift) lead)(?: name)?$")
PERSONAL_NUMBER = re.compile(
    r"\b(?:mobile|cell|(?:mobile|cell) ?phone|tel|fax|whatsapp|msisdn|nhs|nino?|sin|bsn|cpf|aadhaar"
    r"|social security|(?:national|health) insurance|insurance|medicare|passport|tax ?payer|tax id"
    r"|national id|licen[cs]e|badge|payroll|personnel|personal)(?: (?:id|no|nr|num|number))?$"
)


def heading_words(heading: str) -> list[str]:
    """`CustomerName 2` has the words customer and name."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|['’]s\b|\(.*\)", " ", heading)
    return re.findall(r"[^\W\d_]+", spaced.lower())


def topic(heading: str) -> list[str]:
    """Its words up to the one that says what it names, as manager does in `store manager id`."""
    found = heading_words(heading)
    while found and found[-1] in LABELS:
        found.pop()
    if "per" in found:
        return found[: found.index("per")]
    if "of" in found[1:] and found[found.index("of") - 1] not in LABELS:  # type of customer
        return found[: found.index("of")]
    return found


def is_among(word: str, known: frozenset[str]) -> bool:
    return bool({word, word.removesuffix("s"), re.sub("ies$", "y", word)} & known)


def names_a_person(heading: str) -> bool:
    every = heading_words(heading)
    about = topic(heading)
    has_name = bool(NAME & set(every))
    if not about:
        return has_name
    if ROLE.search(" ".join(every)):
        return True
    last = about[-1]
    if last in ("first", "last") and about[1:]:  # as in `customer_first`
        last = last if has_name else about[-2]
    if last == "by" or about[-2:] in (["assigned", "to"], ["sold", "to"], ["paid", "to"]):
        return len(about) > 1
    is_joined = last.endswith(("name", "id")) and re.sub("(name|id)$", "", last) in PEOPLE
    return is_among(last, PEOPLE | NAMES) or is_joined or (has_name and last in BEFORE_NAME)


def names_a_thing(heading: str) -> bool:
    about = topic(heading)
    return bool(about) and is_among(about[-1].removesuffix("name"), THINGS)


def looks_like_a_name(text: str) -> bool:
    """Such as Ann Lee, LEE, A. or ann.lee. Cities and products may look so too."""
    if re.fullmatch(CHINESE_OR_KOREAN, text):
        return True
    if re.fullmatch(r"[a-z]{3,}\.[a-z]{3,}", text):
        return True
    parts = [part for part in re.split(r"[\s,._]+", text) if part and part not in PARTICLES]
    if not 0 < len(parts) <= 5 or not all(re.sub("['’-]", "", part).isalpha() for part in parts):
        return False
    return len(parts) > 1 and not any(part.islower() for part in parts)


def has_a_common_name(text: str) -> bool:
    parts = re.split(r"[\s,._-]+", text.lower())
    return len(parts) <= 4 and not COMMON.isdisjoint(parts)


def are_people(heading: str, texts: pd.Index) -> bool:
    """Of the different texts in a column, as they are written."""
    if names_a_person(heading):
        lower = texts.str.lower()
        # "type 1" and "18-24" are kinds of people too.
        are_kinds = lower.isin(KINDS) | lower.str.fullmatch(
            r"(?:type|tier|group|class|level|grade|band|under|over) \d+|[<>]?\d\d?(?:\+| ?- ?\d+)"
        )
        return bool(are_kinds.mean() <= 0.5)
    if spell_personal_numbers(heading, texts):
        return True
    # A name may come with a number or a remark, as in `17 - Ann Lee` or `Ann Lee (HR)`.
    texts = texts.str.replace(r"^\d+\W+|\W+\d+$| *\(.*\)$", "", regex=True).unique()
    if len(texts) <= FEW or names_a_thing(heading):
        return False
    share_alike = np.mean([looks_like_a_name(text) for text in texts])
    share_common = np.mean([has_a_common_name(text) for text in texts])
    return bool(share_alike > 0.6 or share_common > 0.25)


def spell_personal_numbers(heading: str, texts: pd.Index) -> bool:
    """Of numbers that are texts for their signs or letters, such as (555) 010-0199."""
    n_digits = texts.str.count(r"\d").to_numpy()
    if PERSONAL_NUMBER.search(" ".join(heading_words(heading))):
        return bool(np.mean(n_digits >= SHORT) > 0.5)
    are_long = (n_digits >= LONG) & texts.str.fullmatch(r"[-+()./ \d]+")
    return bool(len(texts) > FEW and are_long.mean() > 0.75 and not names_a_thing(heading))


def number_people(heading: str, values: np.ndarray) -> bool:
    """Of a column's whole numbers. A few small ones may be counts, as under `passenger no`."""
    distinct = np.unique(values)
    every = heading_words(heading)
    if len(distinct) < 2 or np.median(distinct) < 0:
        return False
    lengths = np.floor(np.log10(np.maximum(distinct, 1))) + 1
    length = np.median(lengths)
    # A first zero may be lost, and a few may be mistyped.
    is_one_length = np.mean((lengths == length) | (lengths == length - 1)) > 0.9
    is_one_length &= np.mean(lengths == length) > 0.75
    if PERSONAL_NUMBER.search(" ".join(every)) and length >= SHORT and is_one_length:
        return True
    about = topic(heading)
    is_one_person = bool(about) and about[-1] in PEOPLE - {"people", "staff"} and "of" not in every
    if names_a_person(heading) and every[-1] in ("id", "key", "ref", "code"):
        return True
    if is_one_person and distinct.min() >= 100 and is_one_length and len(about) == 1:
        return True
    are_amounts = np.mean(distinct % 1000 == 0) > 0.5
    recur = FEW < len(distinct) <= 0.8 * len(values)
    is_long = length >= LONG and is_one_length
    return bool(recur and is_long and not are_amounts and not names_a_thing(heading))
