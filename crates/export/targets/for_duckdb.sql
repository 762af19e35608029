CREATE OR REPLACE TEMP MACRO strip(cell) AS
    regexp_replace(cell, '^[\s\pZ\x{200b}-\x{200f}\x{202a}-\x{202e}\x{2060}\x{feff}\x{ad}]+|[\s\pZ\x{200b}-\x{200f}\x{202a}-\x{202e}\x{2060}\x{feff}\x{ad}]+$', '', 'g');


CREATE OR REPLACE TEMP MACRO trimmed(cell) AS translate(strip(cell), chr(160) || chr(8239), '  ');


-- A column with no header, or with that of another, has a name with a number after it.
CREATE OR REPLACE TEMP MACRO is_named(cell, name) AS
    coalesce(nullif(regexp_replace(cell, '[\s\pZ]', '', 'g'), ''), 'column')
    IN (regexp_replace(name, '[\s\pZ]', '', 'g'), regexp_replace(name, '[\s\pZ]|_\d+$', '', 'g'));


CREATE OR REPLACE TEMP MACRO unaccent(cell) AS
    replace(replace(replace(replace(replace(replace(replace(
        translate(strip_accents(cell), 'ÐðØøĐđĦħıĿŀŁłŦŧ', 'DdOoDdHhiLlLlTt'),
        'Æ', 'AE'), 'æ', 'ae'), 'Œ', 'OE'), 'œ', 'oe'), 'Þ', 'Th'), 'þ', 'th'), 'ß', 'ss');


CREATE OR REPLACE TEMP MACRO finite(x) AS CASE WHEN isfinite(x) THEN x END;


CREATE OR REPLACE TEMP MACRO is_missing(cell) AS coalesce(lower(strip(cell)) IN
    ('', 'n/a', 'na', '#n/a', 'n.a.', 'null', 'nan', 'none', 'nil', '-', '--', '–', '—', '.', '\n'), true);


-- A cell that does not read is an error, unless it stands for a missing value. The failing cast
-- raises it, because error() cannot stand in a window's keys.
CREATE OR REPLACE TEMP MACRO certain(cell, meaning) AS
    CASE WHEN meaning IS NOT NULL THEN meaning
        WHEN NOT is_missing(cell)
        THEN CASE WHEN CAST('a cell that is not of its column''s type: ' || cell AS BOOLEAN) THEN meaning END END;


-- Thousands marks must fall where thousands do. Brackets mean a negative number.
CREATE OR REPLACE TEMP MACRO value_of(cell, mark) AS [
    CASE WHEN regexp_full_match(plain, '[-+]?(\d*|[1-9]\d{0,2}(_\d\d\d?)*_\d{3})(\.\d*)?([eE][-+]?\d+)?')
        THEN try_cast(replace(plain, '_', '') AS DOUBLE) END
    FOR plain IN [translate(
        regexp_replace(translate(
            regexp_replace(strip(cell), '[\x{200b}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2060}\x{feff}\x{ad}]', '', 'g'),
            '０１２３４５６７８９٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹०१२३४५६७८९০১২৩৪৫৬৭৮৯๐๑๒๓๔๕๖๗๘๙．，＋－（）' || chr(1643) || chr(1644),
            repeat('0123456789', 6) || '.,+-().,'
        ), '^\((.*)\)$|^(.*)-$|^−(.*)', '-\1\2\3'),
        CASE mark WHEN ',' THEN '_,.' ELSE '_.,' END || ' ''’' || chr(160) || chr(8239), '?.______')]
][1];


CREATE OR REPLACE TEMP MACRO number(cell, mark) AS certain(cell, value_of(cell, mark));


CREATE OR REPLACE TEMP MACRO whole_number(cell) AS
    CASE WHEN try_cast(cell AS BIGINT) = try_cast(cell AS DOUBLE) THEN CAST(cell AS BIGINT) ELSE certain(cell, NULL::BIGINT) END;


CREATE OR REPLACE TEMP MACRO number_text(x) AS printf('%.15g', x + 0.0::DOUBLE);


-- The small nudge lets 2.675 round as it reads, not as its nearest float does.
CREATE OR REPLACE TEMP MACRO round_half_away(x, places) AS
    sign(x) * floor(abs(x) * pow(10, places) * (1 + 1e-15) + 0.5) / pow(10, places) + 0.0::DOUBLE;


CREATE OR REPLACE TEMP MACRO format_number(x, places, grouped) AS
    format(CASE WHEN grouped THEN '{:,.' ELSE '{:.' END || places || 'f}', CAST(x AS DOUBLE));


CREATE OR REPLACE TEMP MACRO proper(cell) AS array_to_string([
    upper(word[1]) || CASE WHEN regexp_matches(word, '^.[''’]\pL{3}') THEN upper(word[2:3]) || lower(word[4:]) ELSE lower(word[2:]) END
    FOR word IN regexp_extract_all(cell, '[\pL\pN][\pL\pN''’]*|[^\pL\pN]')], '');


CREATE OR REPLACE TEMP MACRO text_before(parts, separator, n) AS
    CASE WHEN abs(n) BETWEEN 1 AND len(parts) - 1
        THEN array_to_string(parts[:CASE WHEN n > 0 THEN n ELSE n - 1 END], separator) END;


CREATE OR REPLACE TEMP MACRO text_after(parts, separator, n) AS
    CASE WHEN abs(n) BETWEEN 1 AND len(parts) - 1
        THEN array_to_string(parts[CASE WHEN n > 0 THEN n + 1 ELSE n END:], separator) END;


CREATE OR REPLACE TEMP MACRO time_of(cell) AS CAST(try_strptime(
    replace(upper(regexp_extract(strip(cell), '(?i)(^|[\sT]|\d{4}:)(\d\d?(:\d\d){1,2}(\.\d+)?( ?[ap]m)?|\d\d? ?[ap]m)(?:Z|\+00(?::?00)?)?$', 2)), ' ', ''),
    ['%H:%M:%S', '%H:%M', '%H:%M:%S.%f', '%I:%M:%S%p', '%I:%M%p', '%I%p']) AS TIME);


CREATE OR REPLACE TEMP MACRO day_of(year, month, day, latest) AS try(make_date(
    CASE length(year) WHEN 4 THEN try_cast(year AS INTEGER) WHEN 2 THEN latest - (latest - try_cast(year AS INTEGER)) % 100 END,
    coalesce(try_cast(month AS INTEGER), month(try_strptime(month[:3], '%b'))),
    try_cast(regexp_extract(day, '^(\d\d?)(st|nd|rd|th)?$', 1) AS INTEGER)));


-- With no order given, a date that could be read both ways is not read.
CREATE OR REPLACE TEMP MACRO date_time_of(cell, form, latest) AS [
    CASE WHEN len(w) <> 3 THEN NULL
        WHEN regexp_full_match(w[1], '\d{4}') THEN day_of(w[1], w[2], w[3], latest)
        WHEN form = 'DMY' AND try_cast(w[1] AS INTEGER) > 0 THEN day_of(w[3], w[2], w[1], latest)
        WHEN form = 'MDY' AND try_cast(w[2] AS INTEGER) > 0 THEN day_of(w[3], w[1], w[2], latest)
        WHEN day_of(w[3], w[2], w[1], latest) <> day_of(w[3], w[1], w[2], latest) THEN NULL
        ELSE coalesce(day_of(w[3], w[2], w[1], latest), day_of(w[3], w[1], w[2], latest))
    END + CASE WHEN contains(cell, ':') THEN time_of(cell) ELSE TIME '00:00' END
    FOR w IN [regexp_extract_all(regexp_replace(cell, '(?i)( at |\D)\d\d?:.*|\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|\bof\b', '', 'g'), '\d+(?:st|nd|rd|th)?|[^-/.,\s\d]+')]
][1];


CREATE OR REPLACE TEMP MACRO moment(cell, form, latest) AS certain(cell, date_time_of(cell, form, latest));
