//! Brings functions close to the inliner's budget, where an error of one in a cost changes capacities.

use super::Generator;
use super::text::words;

const BUDGET: u32 = 80;
const CALL_COST: u32 = 59;

impl Generator {
    /// Counts words and operators, which is within about ten of the compiler's count of nodes.
    fn estimated_cost(&self, body: &str) -> u32 {
        let word_cost = |word| match word {
            "fmt" | "sort" | "strings" | "strconv" | "defer" => BUDGET,
            "slices" => 40,
            "func" => 15,
            "var" => 3,
            "int" | "int16" | "int64" | "byte" | "rune" | "string" | "interface" | "else" => 0,
            _ if word.starts_with(['T', 'E', 'S']) => 0,
            _ => self.functions.iter().find(|function| function.name == word).map_or(1, |function| function.call_cost),
        };
        let operators = body.matches(['=', '+', '-', '*', '&', '<', '>', '%', '^', '|', '[']).count();
        words(body).map(word_cost).sum::<u32>() + operators as u32
    }

    pub(super) fn call_cost(&self, body: &str, is_inlinable: bool) -> u32 {
        Some(self.estimated_cost(body) + 2).filter(|cost| is_inlinable && *cost <= BUDGET).unwrap_or(CALL_COST)
    }

    /// Often adds a line of arithmetic, which bears on nothing but the cost.
    pub(super) fn pad_towards_budget(&mut self, body: String) -> String {
        let missing = self.rng.u32(BUDGET - 4..=BUDGET + 4).saturating_sub(self.estimated_cost(&body));
        if !(4..70).contains(&missing) || !self.chance(50) {
            return body;
        }
        let total = self.tally();
        let terms: String =
            (0..(missing - 3) / 2).map(|term| format!("{}{}", ["+", "^"][term as usize % 2], term % 9 + 1)).collect();
        self.count_lines(1);
        format!("{total} = {}{total}{terms}\n{body}", if missing.is_multiple_of(2) { "-" } else { "" })
    }
}
