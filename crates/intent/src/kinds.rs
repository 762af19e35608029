//! Every kind of node in an intent tree, with the children that it takes.
//!
//! A signature lists slots. A slot names a kind or a class, or several joined by `|`, and may end
//! in `?`, `*` or `+`. Every step also takes [`SHARED`]. The examples are in the notation of the
//! corpus, which `training/README.md` describes.

/// The slots that follow every step's own.
pub(crate) const SHARED: &str = "table|all_tables|other_table* where? into? when?";

/// Classes that take in others, beside their own members.
pub(crate) const INCLUDES: &[(&str, &str)] = &[
    ("Columns", "Column"),
    ("Value", "Column|val|Total"),
    ("Values", "Value|Columns"),
];

macro_rules! kinds {
    ($($class:ident { $($(#[$doc:meta])* $kind:ident $signature:literal)* })*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Kind { $($($(#[$doc])* $kind,)*)* }

        /// Each kind with its name, class and signature.
        pub(crate) const KINDS: &[(Kind, &str, &str, &str)] =
            &[$($((Kind::$kind, stringify!($kind), stringify!($class), $signature),)*)*];
    };
}

kinds! {
    Root {
        /// The steps that one clause asks for, in the order in which they must run.
        Clause "Step+"
    }
    Leaf {
        /// `"open"`: a value, number, date, period, unit, pattern or named sign, as it was typed.
        Val ""
        /// `{orders}`: words that name a table.
        Table ""
        /// `<Full Name>`: the name of something new.
        Name ""
    }
    Column {
        /// `[unit price]`: words that name a column, however loosely, and even if there is none such.
        Col ""
        /// A verb or adjective that only implies a column. who earns over 90k: `gt(hint([earns]) "90k")`
        Hint "col"
        /// Written `_`. The words do not say which column. the cancelled ones: `is(_ "cancelled")`
        Unsaid ""
        /// "it", "them", "that column", "the new column": what was last made or spoken of.
        It ""
        /// By its place. the third column: `col_at("third")`; also "last", "2" and the letter "B".
        ColAt "val"
        /// The column of one table, where the words tie the two. name from staff: `of([name] {staff})`
        Of "col table"
    }
    Columns {
        AllCols ""
        NumberCols ""
        TextCols ""
        DateCols ""
        /// Jan to Mar: `col_range([Jan] [Mar])`
        ColRange "Column Column"
        /// A family of columns. the month columns: `cols_like("month")`; anything with "temp" in its name.
        ColsLike "val"
        ColsStarting "val"
        ColsEnding "val"
        /// the first three columns: `first_cols("three")`
        FirstCols "val"
        LastCols "val"
        /// Every column but these.
        Except "Columns+"
        /// "the original", "the two old columns": those that the last new column was made from.
        Originals ""
    }
    Step {
        /// Removes columns.
        Drop "Columns+"
        /// Keeps only these columns, in this order.
        KeepCols "Columns+"
        /// Removes columns by their blanks. `drop_cols_if(gt(blanks "60%"))`, `drop_cols_if(empty)`, `drop_cols_if(high(blanks))`
        DropColsIf "Test"
        /// One step for each column. Without a name if none is given.
        Rename "Column name?"
        /// Changes headers by a rule. lowercase the headers: `rename_all(to(lower(this)))`
        RenameAll "Columns* to"
        /// `move([status] after([id]))`. Put in the order a, b, c: `move([a] [b] [c] at_start)`
        Move "Columns+ Place?"
        /// Two columns trade places.
        Swap "Column Column"
        /// Orders the columns by their names.
        SortCols "reversed?"
        /// A new column. A bare column is a copy; `add(<notes> empty_cell)` is empty; without a value, the words do not say what it holds.
        Add "name? Value? Place? blanks_as_zero? answered?"
        /// Changes columns in place; `this` is the cell. `set([email] to(lower(this)))`, `set([status] to("Lapsed") where(…))`
        Set "Columns+ to blanks_as_zero?"
        /// Fills blanks. `fill([city] to("Unknown"))`, `fill([age] to(mean(this per([dept]))))`, `fill([phone] to([mobile]))`, `fill([site] down)`. Without columns, all.
        Fill "Columns* to|down|up|interpolate? per?"
        /// Replaces values, or parts of them. `replace([type] pair("DD" to("Direct Debit")))`, `replace(pair("N/A" to(empty_cell)))`. `else` is for all other values.
        Replace "Columns* pair+ else? whole_words?"
        /// Writes phone numbers in the international form. The value is the country of those without a code. `phones([mobile] "UK")`
        Phones "Columns+ val|Column?"
        /// Writes countries in one way, named by the words: "ISO codes", "three-letter", "full names". With `add_as`, in a new column.
        Countries "Column val? add_as?"
        /// Splits people's names into title, first, middle, last and suffix. For only a first and a last name, use `split`.
        NameParts "Column"
        /// Gives each row a category by a table of keywords. `categorise([details] else("Other") {rules})`
        Categorise "Column name? else?"
        /// "clean up", "fix", "standardise", with no word on how.
        Tidy "Columns*"
        /// Says how cells are to be read, and changes none.
        ReadAs "Column day_first|month_first|decimal_comma"
        /// Gives values an order, as from low to high. To sort by it, add `sort`.
        OrderValues "Column val+"
        /// Splits into columns. `split([name] sep("comma") <last> <first>)`; `pieces` if a number of them is given.
        Split "Column sep|after_chars? pieces? name*"
        /// A row for each item of a list in a cell.
        SplitRows "Column sep?"
        /// A yes-or-no column for each value or item: one-hot, dummies.
        Indicators "Column sep?"
        /// Keeps rows: "only", "show me", "which", "list", "filter to".
        Keep "Test"
        /// Removes rows: "delete", "leave out", "filter out", "everything except".
        Remove "Test"
        /// Colours rows, or makes them stand out.
        Highlight "Test"
        /// Removes duplicate rows. Keep the latest of each: `dedupe([email] newest([updated]))`. `either` if agreeing in any one column is enough.
        Dedupe "Columns* Survivor|Key? either? any_case? fuzzy?"
        /// Finds, numbers or flags the rows that are one person or thing despite slips, and removes none.
        SamePerson "Columns* either? name?"
        /// Combines each one's rows into one best record, field by field. `merge_records([email] newest([updated]))`
        MergeRecords "Columns* Survivor|Key? either? fuzzy?"
        /// The different values of some columns, as a list.
        UniqueValues "Columns+"
        /// Keeps the first rows in some order. `top("3" desc([amount]))`; one row without a number; `few` if it is vague. the last 5 rows: `top("5" from_end)`
        Top "val|few? Key* from_end? per? ties?"
        /// Keeps rows at random.
        Sample "val? per?"
        Shuffle ""
        /// `sort(asc([city]) desc([price]))`; `sort(key(_))` if nothing is said.
        Sort "Key+"
        /// Turns the order of the rows around.
        Reverse ""
        /// `insert_row(cell([name] "Ann") cell([age] "41") at_start)`
        InsertRow "cell* at_start|at_end|position?"
        MoveRow "Test at_start|at_end|position"
        SwapRows "Test Test"
        /// Copies rows into the table in `target`.
        CopyRows "Test? target"
        /// Groups and sums up. `summarise(sum([qty]) by([category]))`, `summarise(count where(…))`. A bare column or no measure if the words do not say how.
        Summarise "Values|named* by?"
        /// Adds a row of totals, or of averages with `total_row(mean(this))`.
        TotalRow "Columns* Total?"
        /// Long to wide, a crosstab. `pivot(by([site]) across([species]) sum([count]) if_empty("0"))`
        Pivot "by? across? Value? if_empty? totals?"
        /// Counts for each pair of answers, as percentages or weighted. `crosstab(by([age group]) across([vote]) row_percent weight([wt]))`
        Crosstab "by across Percentages? weight?"
        /// A frequency table that is weighted, cumulative, has a base, or is of answers where several could be chosen (`several`). For plain counts and shares, use `summarise`.
        Frequencies "Columns+ several? sep? weight?"
        /// Reverse-codes items, on a scale from one value to another, or with so many points. `reverse_scale([q2] "1" "5")`
        ReverseScale "Columns+ val*"
        /// Cronbach's alpha, or how well the items of a scale agree.
        Reliability "Columns+"
        /// A codebook or data dictionary: a row that describes each column.
        Codebook "Columns*"
        /// "Make it tidy", "one observation per row", "so that I can pivot on it", with no word on which reshaping.
        MakeRelational ""
        /// Repeated groups of columns, such as item 1, price 1, item 2 and price 2, become rows.
        UnpivotGroups ""
        /// Wide to long. The names are of the new key and value columns. `unpivot(cols_like("month") <month> <units>)`, `unpivot(except([id]))`
        Unpivot "Columns* name* skip_blanks?"
        /// One row for each group, with texts listed in a cell and the other columns kept.
        JoinRows "Columns+ by? sep?"
        Transpose ""
        /// Uses a row, the first unless numbered, as the header.
        PromoteHeader "val?"
        DemoteHeader ""
        /// Lays every so many rows side by side.
        FoldRows "val"
        /// A row for every number or date from one value to another. With one value, repeats each row that often.
        Expand "name? Value Value?"
        /// A new table with a row for every number or date in a range.
        Generate "name? val val"
        /// A new, empty table with these columns.
        CreateTable "name*"
        /// `copy_table({sales} into(<backup>))`. "Save that as x" is `copy_table(into(<x>))`.
        CopyTable ""
        RenameTable "name"
        DeleteTable ""
        /// A table for each value.
        Divide "Value"
        /// A table for each condition. `divide_by(part(<big> ge([qty] "50")) rest(<small>))`
        DivideBy "part+ rest?"
        /// Stacks tables, the upper one first. `source` adds a column that names each row's table.
        Append "source?"
        /// Joins or looks up; the table that receives comes first, where both are named. `join(on([id]) keep_all bring([city]) {orders} {customers})`
        Join "on* Joining? bring? fuzzy?"
        /// Looks up what was in force at each row's date. `join_by_date([paid] on([currency]) bring([rate]) {payments} {rates})`
        JoinByDate "Column on* bring?"
        /// "Combine", "merge" or "put together" two tables, with no word on whether to stack or to join.
        Combine ""
        /// What was added, removed or changed between two tables.
        Compare "on*"
        /// Pairs payments by amount, and by date within so many days.
        Reconcile "on* within?"
        /// A statistical test. `test(t_test [age] [experience])`, `test([score] by([group]))`
        Test "Statistic? Column+ by?"
        /// A rule that the result must meet, where no change is asked for. `expect(not(blank([grade])))`
        Expect "Test|Claim"
        /// Takes back the last step.
        Undo ""
        /// Amends the last step. no, descending: `instead(desc(_))`; make it 50%: `instead("50%")`; use the median: `instead(median(this))`
        Instead "Key|Survivor|Joining|Value|name|Test"
        /// The last step again, on something else. same for the other table: `also(other_table)`; and the pending ones too: `also(is(_ "pending"))`; and phone: `also([phone])`
        Also "Columns|Test*"
        /// The words ask for no change: a greeting, or "keep them as separate files".
        Nothing ""
        /// Needs facts from outside the tables: exchange rates, geocoding, translating, sentiment.
        NeedsKnowledge ""
        /// Is no work on a table: writing, emailing, advice, small talk that asks something.
        NotTableWork ""
        /// Table work that has no step: charts, fonts, regression, forecasts.
        NoSuchStep ""
    }
    Test {
        /// Equals any of the values. For dates, falls in a period: `is([paid] "March 2024")`, `is(_ "last month")`, `is([sent] "past 30 days")`
        Is "Value Value+"
        /// Above, or later than.
        Gt "Value Value"
        /// At least, or from.
        Ge "Value Value"
        /// Below, or earlier than.
        Lt "Value Value"
        /// At most, or until.
        Le "Value Value"
        /// Both ends included.
        Between "Value Value Value"
        /// `older_than([joined] "2 years")`
        OlderThan "Column val"
        /// Any of the columns is blank; without columns, any cell of the row.
        Blank "Columns*"
        /// All of the columns are blank; without columns, the whole row.
        Empty "Columns*"
        Contains "Value val+"
        Starts "Value val+"
        Ends "Value val+"
        /// A yes-or-no column says yes. incumbents only: `keep(yes([incumbents]))`; unpaid, of a column paid: `not(yes([unpaid]))`
        Yes "Column"
        Positive "Value"
        Negative "Value"
        Even "Value"
        Odd "Value"
        /// Vague: big, heavy, too many. the big donations: `high([donations])`; expensive ones: `high(hint([expensive]))`
        High "Value"
        Low "Value"
        /// Vague, of time.
        Old "Column"
        Recent "Column"
        /// About, roughly.
        Near "Value val"
        Outlier "Column"
        /// Has the extreme value, in a test beside others. To keep such rows, use `top`.
        Highest "Value per?"
        Lowest "Value per?"
        /// The values, or the whole row, occur more than once.
        Repeated "Columns*"
        /// The first row, or the first so many.
        FirstRows "val?"
        LastRows "val?"
        /// every third row: `every_nth("third")`
        EveryNth "val"
        /// Has a match in another table. `keep(not(found_in({loans} on([book id]))) {books})`
        FoundIn "table|other_table on*"
        IsNumber "Columns"
        IsWhole "Columns"
        IsDate "Columns"
        IsEmail "Column"
        IsUrl "Column"
        IsUpper "Columns"
        IsLower "Columns"
        IsTitle "Columns"
        /// No spaces at the ends.
        IsTrimmed "Columns"
        IsSingleSpaced "Columns"
        OnlyDigits "Column"
        OnlyLetters "Column"
        /// Has so many decimal places, at most.
        HasPlaces "Columns val"
        /// Written in a date pattern, or shaped like an example. `shaped([sku] "BX-100")`, `shaped([due] "yyyy-mm-dd")`
        Shaped "Columns val"
        /// Is these runs of characters, end to end. `made_of([sku] run("capitals" "two") run("dash") run("digits" "four"))`
        MadeOf "Column run+"
        MultipleOf "Value val"
        /// The last statistical test was.
        Significant ""
        Not "Test"
        And "Test Test+"
        Or "Test Test+"
        /// Holds on every row of the group, or of the table. departments where everyone has a bonus: `every(not(blank([bonus])) per([departments]))`
        Every "Test per?"
        /// Holds on some row of the group, or of the table.
        Any "Test per?"
        /// Holds on no row of the group, or of the table. cities with no HR staff: `no(is(_ "HR") per([cities]))`
        No "Test per?"
    }
    Claim {
        /// Without columns, no two rows are the same.
        Unique "Columns*"
        Sorted "Key+ per?"
        /// Each value is spelt one way.
        Consistent "Column"
        /// Counts up by one, with no gaps.
        Consecutive "Column"
        /// No row is lost or added.
        SameRows "table?"
        /// The total is what it was, or that of another table.
        SameTotal "Column table?"
    }
    Total {
        /// With one column, down the rows. With several: across a row in a new column, and one figure for each in a summary.
        Sum "Values+ per? where?"
        Mean "Values+ per? where?"
        Median "Values+ per? where?"
        /// The smallest, or earliest.
        Min "Values+ per? where?"
        Max "Values+ per? where?"
        Mode "Values+ per? where?"
        Stdev "Values+ per? where?"
        Variance "Values+ per? where?"
        /// The number of rows, whatever they are called. customers with more than 3 orders: `gt(count(per([customers])) "3")`. With a column, of its filled cells.
        Count "Column? per? where?"
        /// How many different values.
        Distinct "Column per? where?"
        First "Column per?"
        Last "Column per?"
        /// The values, listed in one cell.
        List "Column sep? per?"
        /// Of the first column, weighted by the second.
        WeightedMean "Column Column"
        /// `percentile([wait] "90th")`
        Percentile "Column val per?"
    }
    Value {
        /// The cell that is being changed.
        This ""
        EmptyCell ""
        /// Zero, where no word gives the number: "zero out", "paid nothing".
        Zero ""
        Today ""
        PValue ""
        /// How many of the row's cells are blank, or what share. `gt(blanks "30%")`, `ge(blanks "3")`, `gt(blanks "half")`
        Blanks "Columns*"
        /// A sum written wholly in symbols, names and digits: `formula("net * (1 + vat_rate)")`. If it has an operator in words, build it from the kinds below.
        Formula "val"
        /// Also raises by a percentage or a time: `plus(this "10%")`, `plus([due] "14 days")`
        Plus "Value Value+"
        /// The first less the others.
        Minus "Value Value+"
        /// 20% of net: `times([net] "20%")`; double it: `times(this "double")`
        Times "Value Value+"
        /// Divided by. halve it: `times(this "halve")`
        Over "Value Value"
        /// `power([side] "squared")`
        Power "Value val"
        Negated "Value"
        /// Made negative, whatever its sign was.
        MadeNegative "Value"
        Abs "Value"
        Sqrt "Value"
        Log "Value"
        Log10 "Value"
        ZScore "Column"
        /// Rescaled to run from 0 to 1.
        Rescaled "Column"
        /// Capped at a most, or raised to a least.
        AtMost "Value Value"
        AtLeast "Value Value"
        /// The first as a percentage of the second.
        Percent "Value Value"
        /// From the first to the second.
        PercentChange "Value Value"
        /// The value is the decimal places, or "whole", "integer", "pound", "cent". To a multiple: `rounded(this nearest("5"))`
        Rounded "Value val|nearest? up|down?"
        /// `in_unit([weight] "lbs" from("kg"))`
        InUnit "Value val from?"
        /// From the first to the second, in days unless a unit is given. age in years: `elapsed([dob] today "years")`
        Elapsed "Value Value val?"
        /// A part of a date or time, named by the words: "year", "month", "month name", "day of the week", "quarter", "week", "hour", "date", "time". by month: `by(date_part(_ "month"))`
        DatePart "Value val"
        /// In a pattern, or like an example: "DD/MM/YYYY", "2024-08", "ISO", "percent", "currency", "thousands separators".
        Formatted "Value val? day_first|month_first?"
        /// A plain number, with no signs or units around it.
        AsNumber "Value decimal_comma?"
        AsWhole "Value"
        AsText "Value"
        AsDate "Value day_first|month_first?"
        AsYesNo "Value"
        /// 5% becomes 0.05.
        AsFraction "Value"
        Upper "Value"
        Lower "Value"
        /// Each Word With A Capital.
        Title "Value"
        SentenceCase "Value"
        SnakeCase "Value"
        /// Without spaces at the ends.
        Trimmed "Value"
        /// Also with single spaces inside: "extra spaces", "double spaces".
        Squeezed "Value"
        Unaccented "Value"
        /// Without a text or a kind of sign. `without(this "INV-" at_start)`, `without(this "dashes" "brackets")`
        Without "Value val+ at_start|at_end?"
        /// `replaced(this "spaces" "underscores")`, inside a larger value. On its own, use the step `replace`.
        Replaced "Value val val"
        /// To a width, with zeros on the left unless more is said.
        Padded "Value val? sep? at_end?"
        /// Texts end to end. a prefix: `joined("Mr" this)`; `joined([first] [last] sep("space"))`; `like` gives an example of the result.
        Joined "Values+ sep? like?"
        /// The two parts of a name change places: "Hale, Josie" and "Josie Hale".
        Flipped "Value"
        Length "Value"
        WordCount "Value"
        /// The first so many characters; one without a number.
        Left "Value val?"
        Right "Value val?"
        WithoutLeft "Value val?"
        WithoutRight "Value val?"
        /// `word([species] "first")`, also "last" and "second". With `sep`, a piece between separators.
        Word "Value val sep?"
        TextBefore "Value val"
        TextAfter "Value val"
        /// `text_between([note] "brackets")`, or between two texts.
        TextBetween "Value val val?"
        /// Only its digits.
        Digits "Value"
        /// A named thing inside a text: "number", "domain", "email", "year", "postcode", "initials". the four digit number: `found([note] "number" "four")`
        Found "Value val val?"
        /// `if(case(gt([net] "2,000") "Review") else("OK"))`. A later case says `_` where the words do not repeat the column.
        If "case+ else?"
        /// True or false, where the words give no labels.
        Flag "Test"
        /// The first that is not blank.
        Coalesce "Value Value+"
        /// Bands whose limits are not given: labels only, a `width`, a number of `pieces`, or nothing.
        Bands "Column val* width|pieces?"
        /// A row's number or position. remove row 3: `remove(is(row_number "3"))`
        RowNumber "Key* per?"
        Rank "Key per? dense?"
        RunningTotal "Value Key* per?"
        Previous "Column Key* per?"
        Next "Column Key* per?"
        MovingMean "Column val? Key* per?"
        MovingSum "Column val? Key* per?"
        /// Percent of the total. In a summary: `summarise(count share(count) by([category]))`
        Share "Value per?"
    }
    Key {
        /// Smallest first, A to Z, earliest first.
        Asc "Value"
        Desc "Value"
        /// No direction is given.
        Key "Value"
        /// "Oldest": the earliest date, or the greatest age.
        Oldest "Column"
        /// "Newest", "latest", "most recent", "youngest".
        Newest "Column"
    }
    Place {
        AtStart ""
        AtEnd ""
        Before "Column"
        After "Column"
        /// `position("second")`
        Position "val"
    }
    Survivor {
        KeepFirst ""
        KeepLast ""
        KeepFullest ""
        /// Every copy goes.
        KeepNone ""
    }
    Joining {
        /// Every row of the first table stays: a left join, said as such.
        KeepAll ""
        /// Only rows that match.
        Inner ""
        /// Every row of both.
        Full ""
        /// Every row of the second.
        KeepAllSecond ""
        Cross ""
    }
    Percentages {
        RowPercent ""
        ColumnPercent ""
        TotalPercent ""
        /// The words do not say of what.
        SomePercent ""
    }
    Statistic {
        TTest ""
        Welch ""
        Paired ""
        ZTest ""
        ChiSquared ""
        Correlation ""
        Spearman ""
        MannWhitney ""
        Anova ""
    }
    Option {
        /// The step, or the total, sees only these rows.
        Where "Test"
        /// The result is a new table. Without a name: "in a new table".
        Into "name?"
        /// The whole step happens only if this holds. `drop([age] when(significant))`, `drop([age] when(any(blank([age]))))`
        When "Test|otherwise"
        Otherwise ""
        /// "both files", "all the sheets".
        AllTables ""
        OtherTable ""
        Target "table"
        /// Within each group; the rows stay.
        Per "Value+"
        /// The groups of a summary, or the rows of a pivot.
        By "Value+"
        Across "Value"
        To "Value"
        From "val"
        /// A measure with its name.
        Named "Value name"
        /// One or several old values, and the new one.
        Pair "val|empty_cell+ to"
        Case "Test Value"
        Else "Value"
        Cell "Column val"
        Part "name? Test"
        Rest "name?"
        /// A separator, as typed or named: "-", "comma", "space", "underscore", "nothing".
        Sep "val"
        Like "val"
        AfterChars "val"
        Pieces "val"
        Width "val"
        Nearest "val"
        Within "val"
        IfEmpty "val"
        Source "name?"
        /// A key; the second column is its name in the other table.
        On "Column Column?"
        /// Only these columns come across: a lookup.
        Bring "Columns+"
        /// A kind of character or a text, and how many.
        Run "val val?"
        /// A mean across a row needs so many cells filled.
        Answered "val"
        Weight "Column"
        AddAs "name?"
        Several ""
        /// Only where it stands as a word, and not inside another.
        WholeWords ""
        Up ""
        Down ""
        Interpolate ""
        DayFirst ""
        MonthFirst ""
        DecimalComma ""
        BlanksAsZero ""
        SkipBlanks ""
        Reversed ""
        FromEnd ""
        Few ""
        Ties ""
        Dense ""
        Either ""
        AnyCase ""
        /// Despite typos and other spellings.
        Fuzzy ""
        /// With row and column totals.
        Totals ""
    }
}
