//! Helpers that inspect and format generated Go as plain text, without parsing it.

/// The texts that follow a variable when it is assigned to.
const ASSIGNMENTS: [&str; 9] = [" = ", " := ", " += ", " -= ", " *= ", " ^= ", " |= ", "++", "--"];

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The identifiers, keywords and numbers in `code`.
pub(super) fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|character| !is_word_character(character)).filter(|word| !word.is_empty())
}

pub(super) fn mentions(code: &str, name: &str) -> bool {
    words(code).any(|word| word == name)
}

/// Whether `code` is sure to use the variable `name`. In Go, assigning to a variable does not count as using it.
pub(super) fn reads(code: &str, name: &str) -> bool {
    code.match_indices(name).any(|(start, _)| {
        let after = code[start + name.len()..].lines().next().unwrap_or_default();
        let is_whole = !code[..start].ends_with(is_word_character) && !after.starts_with(is_word_character);
        let is_declared = code[..start].ends_with("var ");
        let is_assigned = ASSIGNMENTS.iter().any(|operator| after.starts_with(operator));
        let may_be_among_targets = after.starts_with(',') && (after.contains(" = ") || after.contains(" := "));
        is_whole && !is_declared && !is_assigned && !may_be_among_targets
    })
}

/// Returns `block`, with `_ = name` put in front if the block mentions the variable but may never read it.
pub(super) fn reading_if_mentioned(block: String, name: &str) -> String {
    if mentions(&block, name) && !reads(&block, name) { format!("_ = {name}\n{block}") } else { block }
}

/// Makes `expression` a primary expression, by putting it in parentheses if it has an operator. The result can be an
/// operand, and can be indexed, selected from or called.
pub(super) fn primary(expression: &str) -> String {
    let (mut depth, mut quoted) = (0, false);
    let has_operator = expression.chars().any(|character| {
        match character {
            '"' => quoted = !quoted,
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
        character == ' ' && depth == 0 && !quoted
    });
    if has_operator || expression.starts_with(['&', '*', '!', '-']) {
        format!("({expression})")
    } else {
        expression.to_owned()
    }
}

/// Puts `expression` in parentheses if it has a brace. After `if`, `for` or `switch`, Go would take that brace for the
/// start of the body.
pub(super) fn in_header(expression: &str) -> String {
    if expression.contains('{') { format!("({expression})") } else { expression.to_owned() }
}

/// Joins `items` with commas.
pub(super) fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// Indents `code` by its braces, with labels and `case` lines one level further left.
pub(super) fn indent(code: &str) -> String {
    let (mut indented, mut depth) = (String::new(), 0);
    for line in code.lines() {
        depth -= usize::from(line.starts_with('}'));
        indented += &"\t".repeat(depth - usize::from(line.ends_with(':')));
        indented += line;
        indented += "\n";
        depth += usize::from(line.ends_with('{'));
    }
    indented
}
