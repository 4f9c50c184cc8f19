//! Calls of the library that are there only for what they allocate.
//!
//! The patterns have the placeholders of [`library`](super::library), and their slices are of bytes. A result is never used
//! again, so a call may make a long text without paying fuel for it.

use super::Generator;
use super::types::BYTE;

/// Each row has the minor number of the first release to use the call in, and a pattern whose value has a length.
const CALLS: &[(u8, &str)] = &[
    (8, "strconv.Itoa($i * 977)"),
    (8, "strconv.FormatInt(int64($i), 2)"),
    (8, "strconv.FormatUint(uint64($i), 10)"),
    (8, "strconv.FormatFloat(float64($i)/7, 'g', -1, 64)"),
    (8, "strconv.FormatFloat(float64($i)/7, 'e', 9*$n, 64)"),
    (8, "strconv.Quote($s)"),
    (8, "strconv.QuoteToASCII($s)"),
    (8, "strconv.QuoteRune(rune(99 * $n))"),
    (8, "strconv.AppendInt(nil, int64($i), 10)"),
    (8, "strconv.AppendQuote($0, $s)"),
    (18, "strings.Clone($s)"),
    (8, "strings.Join([]string{$s, $s}, $k)"),
    (8, "strings.Join(strings.Fields($s), $k)"),
    (8, "strings.Split($s, \"\")"),
    (8, "strings.SplitAfter($s, $k)"),
    (8, "strings.SplitN($s, $k, $n)"),
    (8, "strings.FieldsFunc($s, unicode.IsLetter)"),
    (8, "strings.Repeat($s, $n)"),
    (8, "strings.Repeat($k, 40*$n)"),
    (8, "strings.Replace($s, \"\", $k, -1)"),
    (8, "strings.Replace($s, $k, $k+$k, -1)"),
    (8, "strings.ToUpper($s)"),
    (8, "strings.ToLower($s + $k)"),
    (8, "strings.Map(unicode.ToUpper, $s)"),
    (8, "strings.TrimSpace(string($0))"),
    (8, "strings.TrimFunc($s + $k, unicode.IsSpace)"),
    (20, "bytes.Clone($0)"),
    (8, "bytes.Join([][]byte{$0, []byte($s)}, []byte($k))"),
    (8, "bytes.Fields([]byte($s))"),
    (8, "bytes.Split([]byte($s), []byte($k))"),
    (8, "bytes.Repeat($0, $n)"),
    (8, "bytes.Replace([]byte($s), []byte($k), $0, $n)"),
    (8, "bytes.Runes([]byte($s))"),
    (8, "bytes.ToUpper([]byte($k + $k))"),
    (8, "bytes.NewBuffer($0).String()"),
    (8, "bytes.NewBufferString($s).String()"),
    (8, "errors.New($s).Error()"),
    (20, "fmt.Sprint(errors.Join(errors.New($k), io.EOF))"),
    (13, "fmt.Errorf(\"%s: %w\", $s, io.EOF).Error()"),
    (8, "fmt.Errorf($k).Error()"),
    (8, "fmt.Sprint($v, $v)"),
    (8, "fmt.Sprintln($v)"),
    (8, "fmt.Sprintf(\"%s\", $s)"),
    (8, "fmt.Sprintf(\"%+v\", $v)"),
    (8, "fmt.Sprintf(\"%q %x\", $s, $0)"),
    (8, "fmt.Sprintf(\"%-8s|%05d|%.2f\", $s, $i, float64($i)/3)"),
    (8, "fmt.Sprintf(\"%T\", $v)"),
    (19, "fmt.Append($0, $v)"),
    (23, "slices.Collect(slices.Values([]byte($s)))"),
    (24, "slices.Collect(strings.SplitSeq($s, $k))"),
    (24, "slices.Collect(strings.FieldsSeq($s))"),
    (21, "maps.Clone(map[string]int{$s: 1})"),
];

impl Generator {
    /// Makes a call from [`CALLS`], and either lets its result escape or only takes the length of that.
    pub(super) fn allocating_library_call(&mut self) -> Option<String> {
        let minor = self.minor;
        let (_, pattern) = self.pick_where(CALLS.to_vec(), |(since, _)| *since <= minor)?;
        let call = self.with_operands(pattern, &BYTE.slice())?;
        let (name, tally) = (self.local_name("v"), self.tally_variable());

        self.first_of(&[
            (2, &|g| Some(format!("{} = {call}", g.sink()))),
            (2, &|_| Some(format!("{tally} += len({call})"))),
            (1, &|_| Some(format!("{name} := {call}\n{tally} += len({name})"))),
        ])
    }
}
