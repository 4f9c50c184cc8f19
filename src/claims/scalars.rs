//! Claims that state the whole value of what a line assigns or declares, such as a number, a string or a struct.
//!
//! ```go
//! n := cap(s)    // 4
//! both := a & b  // both = 0b100
//! first := s[0]  // 'h'
//! ```

use super::claim::Claim;
use super::markers::Marker;
use super::measures::after_link;
use super::shapes::{Item, Likeness, items};
use super::{Judgement, comparison};
use crate::go::InquiredValue;

/// Words with which a remark says that the value is only one of several that are possible.
const CONDITIONS: [&str; 13] = [
    " if ",
    " when ",
    " or ",
    " otherwise",
    " default",
    " e.g",
    " for example",
    "如果",
    "若",
    "或",
    "否则",
    "默认",
    "例如",
];

/// Judges `claim` against the value that its variable has. Returns `None` if that value has no text.
pub(super) fn judge(claim: &Claim, seen: &InquiredValue) -> Option<Judgement> {
    let (text, variable) = (seen.text.as_ref()?, claim.variable.as_deref()?);
    let judge_reading = |reading: &str| {
        let named =
            reading.trim().strip_prefix(variable).filter(|rest| after_link(rest).len() < rest.trim_start().len());
        let stated = named.map_or(reading, after_link).trim();
        let likeness = compare(stated, text, seen, claim);
        let is_in_doubt = claim.marker != Marker::Strong && may_mean_something_else(stated, reading, text, claim);
        let actual = match likeness {
            Likeness::Same => claim.text.clone(),
            _ if stated.starts_with('"') => claim.text.replacen(stated, &format!("\"{text}\""), 1),
            _ => claim.text.replacen(stated, text, 1),
        };
        Judgement::of(likeness, actual).excused_if(is_in_doubt)
    };
    claim.readings().map(judge_reading).max_by_key(|judgement| (judgement.holds, judgement.is_claim))
}

fn compare(stated: &str, text: &str, seen: &InquiredValue, claim: &Claim) -> Likeness {
    let same_if = |is_same: bool| if is_same { Likeness::Same } else { Likeness::Differs };
    let number = text.parse::<i128>().ok();
    let quoted = |quote: char| stated.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote));
    let code_point = |text: &str| text.parse::<char>().ok().map(|c| i128::from(u32::from(c)));
    if stated == "nil" && (seen.is_nil || seen.header.is_some()) {
        // A nil slice prints as `[]`, but this statement prints nothing, so `nil` describes it correctly.
        same_if(seen.is_nil)
    } else if number.is_some() && (number == code_point(stated) || number == binary_digits(stated)) {
        Likeness::Same
    } else if let Some((real, stated)) = number.zip(quoted('\'').and_then(code_point).or(with_base(stated))) {
        same_if(real == stated)
    } else if let Some(spelling) = seen.spelling.as_ref().filter(|spelling| quoted('"').unwrap_or(stated) == *spelling)
    {
        same_if(!spelling.is_empty() || stated == "\"\"")
    } else if seen.header.is_some()
        && claim.marker != Marker::Strong
        && !matches!(items(stated).last(), Some(Item::List(_)))
    {
        Likeness::Unrelated
    } else {
        comparison::compare(stated, text, claim)
    }
}

/// The value of a number such as `0x1f`, whose prefix gives its base.
fn with_base(stated: &str) -> Option<i128> {
    let (prefix, digits) = stated.split_at_checked(2)?;
    let (_, base) = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find(|(own, _)| prefix.eq_ignore_ascii_case(own))?;
    i128::from_str_radix(&digits.replace('_', ""), base).ok()
}

/// The value of bits that are written without a prefix, such as `0000 1100`.
fn binary_digits(stated: &str) -> Option<i128> {
    i128::from_str_radix(&stated.replace([' ', '_'], ""), 2).ok()
}

/// Whether `stated`, which is the value in one `reading` of the claim, may be about something other than the variable,
/// whose real value is `text`.
fn may_mean_something_else(stated: &str, reading: &str, text: &str, claim: &Claim) -> bool {
    let (remark, code) = (claim.text.strip_prefix(reading).unwrap_or_default(), &*claim.code);
    let right_side = code.split_once('=').map(|(_, right)| right.trim().trim_matches('"'));
    let is_list = matches!(items(stated).last(), Some(Item::List(_)));
    // Beside `var n int32`, a 4 may be the size. Beside `n := 3`, nobody explains that the value is 4.
    let is_plain_to_see = claim.iota.is_none() && right_side.is_none() && !code.ends_with(['+', '-', ')'])
        || right_side == Some(text) && !remark.trim().is_empty();
    let may_be_bits = stated.len() > 1
        && binary_digits(stated).is_some()
        && (stated.starts_with('0') || code.contains(['&', '|', '^']));
    let is_iota = claim.iota.is_some_and(|iota| stated == iota.to_string());
    // `total += 5 // 5` repeats the operand.
    let repeats_operand = right_side == Some(stated.trim_matches('"'));
    claim.is_callout && claim.iota.is_none()
        || claim.assigns_element() && !is_list
        || is_plain_to_see && stated != "nil"
        || may_be_bits
        || is_iota && right_side != Some("iota") && text.parse::<u64>().is_ok_and(u64::is_power_of_two)
        || repeats_operand
        || CONDITIONS.iter().any(|word| remark.contains(word))
}
