//! Pads functions until their inlining cost is close to the budget. If the model then gets a cost wrong by even one, it
//! may decide otherwise than the compiler, and the capacities in the output differ.

use super::Generator;
use super::text::words;

/// The highest cost of a function that the compiler inlines (`inlineMaxBudget` in `inline/inl.go`).
const BUDGET: u32 = 80;
/// The cost of a call that is not inlined: 57 (`inlineExtraCallCost`), plus the nodes of the call and its callee.
const CALL_COST: u32 = 59;

impl Generator {
    /// Estimates the inlining cost of `body` from its words and operators. The compiler counts nodes, and usually
    /// arrives within about ten of this estimate.
    fn estimated_cost(&self, body: &str) -> u32 {
        let word_cost = |word| match word {
            "fmt" | "sort" | "strings" | "strconv" | "defer" => BUDGET,
            "slices" => 40,
            "func" => 15,
            "var" => 3,
            "int" | "int16" | "int64" | "byte" | "rune" | "string" | "interface" | "else" => 0,
            // These are the names of declared types and type parameters.
            _ if word.starts_with(['T', 'E', 'S']) => 0,
            _ => self.functions.iter().find(|function| function.name == word).map_or(1, |function| function.call_cost),
        };
        let operators = body.matches(['=', '+', '-', '*', '&', '<', '>', '%', '^', '|', '[']).count();
        words(body).map(word_cost).sum::<u32>() + operators as u32
    }

    /// Estimates what a call of the function with this body adds to its caller's cost.
    pub(super) fn call_cost(&self, body: &str, is_inlinable: bool) -> u32 {
        Some(self.estimated_cost(body) + 2).filter(|cost| is_inlinable && *cost <= BUDGET).unwrap_or(CALL_COST)
    }

    /// Often puts a line such as `tally = tally+1^2+3` before `body`, with enough terms to bring the estimated cost
    /// within 4 of the budget.
    pub(super) fn pad_towards_budget(&mut self, body: String) -> String {
        let missing = self.rng.u32(BUDGET - 4..=BUDGET + 4).saturating_sub(self.estimated_cost(&body));
        if !(4..70).contains(&missing) || !self.chance(50) {
            return body;
        }
        let total = self.tally_variable();
        // The assignment and its two names cost 3, and each term costs 2. A minus sign adds 1 if that is still missing.
        let terms: String =
            (0..(missing - 3) / 2).map(|term| format!("{}{}", ["+", "^"][term as usize % 2], term % 9 + 1)).collect();
        self.count_lines(1);
        format!("{total} = {}{total}{terms}\n{body}", if missing.is_multiple_of(2) { "-" } else { "" })
    }
}
