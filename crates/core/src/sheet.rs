//! The words that designers' spreadsheets use. The sheet reader finds a table's header by them, and the roster game
//! guesses from them what each column means.

use std::ops::Range;

use crate::names;

/// What a column usually means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Name,
    HitPoints,
    Attack,
    LeastAttack,
    MostAttack,
    /// Beside a melee attack.
    RangedAttack,
    AirAttack,
    AirReload,
    AirRange,
    DamagePerSecond,
    AttackType,
    Bonus,
    Armor,
    Range,
    MinRange,
    Speed,
    Flies,
    /// The time between attacks.
    Reload,
    /// Attacks a second, though some games write the time between them under the same heading.
    AttackRate,
    Accuracy,
    CriticalChance,
    CriticalFactor,
    Shield,
    Healing,
    /// The whole price.
    Cost,
    /// One part of a price.
    Resource,
}

/// Each role's headings, the likeliest first, with no `_`, so that `hit_points` and `hitPoints` both match.
const HEADINGS: &[(Role, &str)] = &[
    (
        Role::Name,
        "kind name unit unitname units displayname troop troopname creature monster character hero champion card \
         enemy ship fighter model title id key",
    ),
    (
        Role::HitPoints,
        "hp hitpoints health maxhp maxhealth basehp basehealth healthpoints hpmax totalhp life wounds hull vitality",
    ),
    (
        Role::Attack,
        "attack damage dmg atk attackdamage groundattack grounddamage basedamage baseattack attackpower weapondamage \
         damageperhit averagedamage avgdamage meleeattack meleedamage attackground damageground attackmelee \
         damagemelee att ad power strength",
    ),
    (Role::LeastAttack, "mindamage damagemin mindmg dmgmin minattack attackmin"),
    (Role::MostAttack, "maxdamage damagemax maxdmg dmgmax maxattack attackmax"),
    (Role::RangedAttack, "rangedattack rangeddamage attackranged damageranged missileattack missiledamage"),
    (Role::AirAttack, "airattack airdamage attackair damageair"),
    (Role::AirReload, "aircooldown airreload cooldownair reloadair"),
    (Role::AirRange, "airrange rangeair"),
    (Role::DamagePerSecond, "dps damagepersecond grounddps"),
    (Role::AttackType, "attacktype damagetype weapontype"),
    (Role::Bonus, "bonus attackbonus"),
    (Role::Armor, "armor armour defense defence def basearmor basearmour"),
    (Role::Range, "range attackrange maxrange rangemax weaponrange groundrange rangeground rng reach"),
    (Role::MinRange, "minrange minimumrange rangemin"),
    (Role::Speed, "speed movespeed movementspeed movementrate move movement walkspeed spd mov"),
    (Role::Flies, "flies flying flyer flier isflying canfly air"),
    (
        Role::Reload,
        "reload reloadtime cooldown attackcooldown weaponcooldown groundcooldown cooldownground reloadground \
         attackinterval attackperiod \
         attacktime hitspeed cd attackdelay",
    ),
    (Role::AttackRate, "attackspeed attackspersecond attackrate firerate rateoffire atkspeed aps rof"),
    (Role::Accuracy, "accuracy hitchance hitrate chancetohit acc"),
    (Role::CriticalChance, "critchance criticalchance criticalhitchance critrate criticalrate crit critical"),
    (Role::CriticalFactor, "critmultiplier criticalmultiplier critmult critdamage criticaldamage critdmg"),
    (Role::Shield, "shield shields maxshield maxshields shieldpoints"),
    (Role::Healing, "heal healing heals healamount healpower"),
    (Role::Cost, "cost totalcost price points pts pointcost pointscost unitcost"),
    (
        Role::Resource,
        "food wood gold stone lumber minerals mineral gas vespene metal iron ore oil coin coins credits money elixir \
         crystal crystals gems spice costvespene costlumber costmetal costenergy costmana costcrystal \
         goldcost foodcost woodcost stonecost lumbercost mineralcost mineralscost gascost vespenecost metalcost \
         energycost manacost elixircost costgold costfood costwood coststone costminerals costgas",
    ),
];

/// Other headings that designers' sheets often have.
const OTHER_WORDS: &str =
    "age class count era faction level mana mission mp race rank role size tier time type version xp";

/// Whether a folded name is a word that designers use, and so is unlikely to be a typo of another.
pub(crate) fn is_usual_word(name: &str) -> bool {
    role(name).is_some() || OTHER_WORDS.split_whitespace().any(|word| word == name)
}

/// The role of a heading that is one slip of the fingers off a usual one, such as `helth`.
pub(crate) fn misspelt_role(name: &str) -> Option<Role> {
    let is_meant = |word: &str| word.len() >= 5 && names::is_slip(name, word);
    HEADINGS.iter().find(|(_, known)| known.split_whitespace().any(is_meant)).map(|(role, _)| *role)
}

/// The stat that a heading names: `Reload (s)` is `reload`, and `vs. Cavalry` is `vs_cavalry`.
pub fn stat_name(heading: &str) -> String {
    let words = without_brackets(heading);
    let words = if words.trim().is_empty() { heading } else { &words };
    let name = names::fold(&words.split_whitespace().collect::<Vec<_>>().join(" "));
    match name.strip_prefix("vs._").or_else(|| name.strip_prefix("vs.")) {
        Some(target) => format!("vs_{target}"),
        None => name,
    }
}

/// Whether a stat is about one opponent or class, as `vs_cavalry` is.
pub fn is_versus(stat: &str) -> bool {
    stat.starts_with("vs_")
}

fn without_brackets(text: &str) -> String {
    let mut depth = 0usize;
    let is_outside = |c: &char| {
        depth += usize::from(matches!(names::narrow(*c), '(' | '['));
        let is_outside = depth == 0;
        depth = depth.saturating_sub(usize::from(matches!(names::narrow(*c), ')' | ']')));
        is_outside
    };
    text.chars().filter(is_outside).collect()
}

/// What a heading usually means, and its rank among the headings of that role: the likeliest has rank 0.
pub fn role(heading: &str) -> Option<(Role, usize)> {
    let name = stat_name(heading).replace(['_', '.', '%'], "");
    HEADINGS.iter().find_map(|(role, known)| Some((*role, known.split_whitespace().position(|word| word == name)?)))
}

/// Whether a heading is over cells such as `cavalry +22, siege +3`.
pub fn is_bonus(heading: &str) -> bool {
    heading.to_lowercase().contains("bonus") && role(heading).is_some_and(|(role, _)| role == Role::Bonus)
}

/// Whether a cell holds nothing: it is empty, `-`, `None` or `N/A`.
pub fn is_blank(cell: &str) -> bool {
    let cell = cell.trim();
    matches!(cell, "" | "-" | "–" | "—") || cell.eq_ignore_ascii_case("none") || cell.eq_ignore_ascii_case("n/a")
}

/// Each number in a text, with its place. `85%` is 0.85, `1,200 gold` is 1200, and the dash of `1-4` is no minus.
pub fn numbers(text: &str) -> Vec<(f64, Range<usize>)> {
    let bytes = text.as_bytes();
    let digits_from = |start: usize| start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let is_point = |at: usize| bytes.get(at) == Some(&b'.') && bytes.get(at + 1).is_some_and(u8::is_ascii_digit);
    let is_bare_list = bytes.iter().all(|byte| matches!(byte, b'0'..=b'9' | b',' | b' '));
    let (mut found, mut start) = (Vec::new(), 0);
    while start < bytes.len() {
        let starts_with_point = is_point(start) && (start == 0 || !bytes[start - 1].is_ascii_alphanumeric());
        if !bytes[start].is_ascii_digit() && !starts_with_point {
            start += 1;
            continue;
        }
        let whole_end = digits_from(start);
        let whole_end =
            whole_end + if whole_end - start <= 3 && !is_bare_list { thousands_length(&text[whole_end..]) } else { 0 };
        let digits_end = if is_point(whole_end) { digits_from(whole_end + 1) } else { whole_end };
        let is_percent = bytes.get(digits_end) == Some(&b'%');
        let size = format!("{}e{}", text[start..digits_end].replace(',', ""), if is_percent { -2 } else { 0 })
            .parse()
            .unwrap_or(0.0);
        let sign = text[..start].strip_suffix(['+', '-', '−']).filter(|before| !joins_with_a_dash(before));
        let is_negative = sign.is_some() && !text[..start].ends_with('+');
        let end = digits_end + usize::from(is_percent);
        found.push((if is_negative { -size } else { size }, sign.map_or(start, str::len)..end));
        start = end;
    }
    found
}

/// The length of a leading `,200` or `,200,000`.
fn thousands_length(text: &str) -> usize {
    let is_group = |group: &&[u8; 4]| group[0] == b',' && group[1..].iter().all(u8::is_ascii_digit);
    let length = 4 * text.as_bytes().as_chunks().0.iter().take_while(is_group).count();
    if text[length..].starts_with(|c: char| c.is_ascii_digit()) { 0 } else { length }
}

/// Whether a dash after this text joins two things, as in `1-4` and `mk-2`.
fn joins_with_a_dash(before: &str) -> bool {
    before.ends_with(|c: char| c.is_alphanumeric() || c == '%')
}

/// One entry of a cell such as `cavalry +22, siege +3` or `+11 camels/ships; +3 against siege`.
#[derive(Clone, Debug, PartialEq)]
pub struct Bonus {
    /// The kinds or classes that it is against, as names.
    pub targets: Vec<String>,
    pub amount: f64,
    /// Where the amount stands in the cell, with its sign.
    pub place: Range<usize>,
}

/// The entries of a bonus cell. One that lacks an amount or a target comes back as its text.
pub fn bonuses(cell: &str) -> Vec<Result<Bonus, &str>> {
    let mut start = 0;
    let mut entries = Vec::new();
    for entry in cell.split([',', ';', '\n']) {
        if !is_blank(entry) {
            entries.push(bonus(entry, start).ok_or(entry.trim()));
        }
        start += entry.len() + 1;
    }
    entries
}

fn bonus(entry: &str, start: usize) -> Option<Bonus> {
    // A target's name may hold a number too, as `tier 2 +5` does, so one with a sign comes first.
    let numbers = numbers(entry);
    let signed = numbers.iter().find(|(_, place)| entry[place.clone()].starts_with(['+', '-', '−']));
    let (amount, place) = signed.or(numbers.first())?.clone();
    let words = without_brackets(&format!("{} {}", &entry[..place.start], &entry[place.end..]));
    let words = words.replace([':', '=', '{', '}', '"', '+'], " ");
    let is_filler = |word: &&str| matches!(word.to_lowercase().as_str(), "vs" | "vs." | "versus" | "against");
    let name = |words: &str| names::fold(&words.split_whitespace().skip_while(is_filler).collect::<Vec<_>>().join(" "));
    let targets: Vec<String> = words.split('/').map(name).filter(|name| !name.is_empty()).collect();
    (!targets.is_empty()).then_some(Bonus { targets, amount, place: start + place.start..start + place.end })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_loses_its_brackets() {
        for (heading, name) in
            [("Reload (s)", "reload"), ("vs. Light  Cavalry", "vs_light_cavalry"), ("HP [max]", "hp"), ("(x)", "(x)")]
        {
            assert_eq!(stat_name(heading), name);
        }
        assert_eq!(role("hitPoints"), Some((Role::HitPoints, 1)));
        assert_eq!(role("Crit %").map(|(role, _)| role), Some(Role::CriticalChance));
        assert_eq!(role("Icon"), None);
    }

    #[test]
    fn a_dash_between_numbers_is_no_minus() {
        for (text, expected) in [
            ("1-4", vec![1.0, 4.0]),
            ("1 - 4", vec![1.0, 4.0]),
            ("-3/180", vec![-3.0, 180.0]),
            ("0/−2.5", vec![0.0, -2.5]),
            ("15% (80% if .5)", vec![0.15, 0.8, 0.5]),
            ("{\"Wood\": 25;\"Gold\": 45}", vec![25.0, 45.0]),
            ("$1,200 (2,000 gold), 1,2345", vec![1200.0, 2000.0, 1.0, 2345.0]),
            ("50,100", vec![50.0, 100.0]),
            ("Melee", vec![]),
        ] {
            assert_eq!(Vec::from_iter(numbers(text).into_iter().map(|(number, _)| number)), expected, "{text}");
        }
    }

    #[test]
    fn a_bonus_has_its_amount_before_or_after_its_target() {
        let cell = "Light Cavalry +22, tier 2 -3; +125 (+165 full) against camels/ships;fast";
        let entries = bonuses(cell);
        let read = entries.iter().flatten().map(|it| (it.targets.join(" "), it.amount, &cell[it.place.clone()]));
        let expected = [("light_cavalry", 22.0, "+22"), ("tier_2", -3.0, "-3"), ("camels ships", 125.0, "+125")];
        assert_eq!(Vec::from_iter(read), expected.map(|(words, amount, text)| (words.to_owned(), amount, text)));
        assert_eq!(entries[3], Err("fast"));
    }
}
