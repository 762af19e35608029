//! The handles by which code names functions.

macro_rules! handles {
    ($($handle:ident,)*) => {
        /// A function or operator of the formula language. A handle without a definition does not compile.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Function {
            $($handle,)*
        }

        pub(super) const COUNT: usize = [$(Function::$handle),*].len();
    };
}

handles! {
    // logic.rs
    Equal, NotEqual, Greater, GreaterOrEqual, Less, LessOrEqual, Between, In, NotIn, And, Or, Not,
    If, Switch, Coalesce, IsBlank, NotBlank, IsNa, BlankCount, BlankShare, N, YesNo,
    // numbers.rs
    Add, Subtract, Multiply, Divide, Caret, Power, Negate, Abs, Sign, Round, RoundUp, RoundDown,
    RoundSig, Int, Floor, Ceiling, MRound, Mod, Sqrt, Exp, Ln, Log10, Sin, Cos, Asin, Acos, Radians,
    RoundEven, RoundFloat, Value, NumberIn, Amount, IsNumber, UnitOf,
    // numerals.rs
    Ordinal, Roman, Arabic, Base, Decimal,
    // text.rs
    Ampersand, Concat, TextJoin, Text, Len, Upper, Lower, Proper, SentenceCase, Trim, Strip,
    Unaccent, Left, Right, Mid, Find, Search, Contains, Lacks, StartsWith, EndsWith, Substitute,
    TextBefore, TextAfter, SplitPart, Occurrences, PadLeft, PadRight, Rept, Char, Code,
    OrderKey, Title,
    // patterns.rs
    RegexMatch, RegexExtract, RegexExtractAll, RegexReplace, RegexCount,
    // dates.rs
    Date, Time, DateTime, DateValue, DateTimeValue, TimeValue, Year, Quarter, Month, Day, Weekday,
    WeekNum, WeekYear, DayOfYear, Hour, Minute, Second, DateAdd, EDate, EoMonth, DateDif, StartOf,
    RoundTime, NetworkDays, InZone, Live,
    // summaries.rs
    Sum, Average, Median, Min, Max, Mode, Count, CountUnique, CountIf, Stdev, StdevP, Var, Product,
    First, Last, Any, All, Rows, Only, Percentile, WeightedAverage, JoinAll, JoinUnique,
    // windows.rs
    Row, Rank, DenseRank, Previous, Next, RunningSum, RunningMin, RunningMax, MovingAverage,
    FillDown, FillUp, Interpolate, Shuffle,
}
