//! The names of months and weekdays.

use std::collections::HashMap;
use std::sync::LazyLock;

use compact_str::CompactString;

use crate::wording::{composed, without_accents};

/// The English names, from January.
pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
/// The English names, from Monday.
pub const WEEKDAYS: [&str; 7] = [
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
    "Sunday",
];

/// A line for each language, in lower case and without Latin accents. A name may be cut to three
/// letters or more, where that leaves one meaning. A slash joins other forms.
const OTHER_MONTHS: &str = "
januar/janner februar/feber marz/mrz/maerz april mai juni juli august september oktober november dezember
janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre
enero febrero marzo abril mayo junio julio agosto septiembre/setiembre octubre noviembre diciembre
gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre
janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro
januari februari maart/mrt april mei juni juli augustus september oktober november december
januar februar marts april maj juni juli augusti september oktober november desember
januari februari maret april mei juni juli agustus september oktober november desember
styczen/stycznia luty/lutego marzec/marca kwiecien/kwietnia maja czerwiec/czerwca lipiec/lipca sierpien/sierpnia wrzesien/wrzesnia pazdziernika listopada grudzien/grudnia
ocak subat mart nisan mayis haziran temmuz agustos eylul ekim kasim aralik
январь/января февраль/февраля марта апрель/апреля май/мая июнь/июня июль/июля августа сентябрь/сентября октябрь/октября ноябрь/ноября декабрь/декабря";
/// The same, and any name may be cut to two letters.
const OTHER_WEEKDAYS: &str = "
montag dienstag mittwoch donnerstag freitag samstag/sonnabend sonntag
lundi mardi mercredi jeudi vendredi samedi dimanche
lunes martes miercoles jueves viernes sabado domingo
lunedi martedi mercoledi giovedi venerdi sabato domenica
segunda-feira terca-feira quarta-feira quinta-feira sexta-feira sabado domingo
maandag dinsdag woensdag donderdag vrijdag zaterdag zondag
mandag tisdag/tirsdag onsdag torsdag fredag lordag sondag
senin selasa rabu kamis jumat sabtu minggu
poniedzialek wtorek sroda czwartek piatek sobota niedziela
pazartesi sali carsamba persembe cuma cumartesi pazar
понедельник/пн вторник среда четверг/чт пятница/пт суббота/сб воскресенье/вс
月曜日 火曜日 水曜日 木曜日 金曜日 土曜日 日曜日
星期一/周一 星期二/周二 星期三/周三 星期四/周四 星期五/周五 星期六/周六 星期日/周日/星期天";

/// These are never cut, since their beginnings are other words, as `Pro` and `Led` are.
const WHOLE_MONTHS: &str = "
tammikuu/tammikuuta helmikuu/helmikuuta maaliskuu/maaliskuuta huhtikuu/huhtikuuta toukokuu/toukokuuta kesakuu/kesakuuta heinakuu/heinakuuta elokuu/elokuuta syyskuu/syyskuuta lokakuu/lokakuuta marraskuu/marraskuuta joulukuu/joulukuuta
leden/ledna unor/unora brezen/brezna duben/dubna kveten/kvetna cerven/cervna cervenec/cervence srpen/srpna zari rijen/rijna listopad/listopadu prosinec/prosince
januar februar marcius aprilis majus junius julius augusztus szeptember oktober november december
ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie noiembrie decembrie
січень/січня лютий/лютого березень/березня квітень/квітня травень/травня червень/червня липень/липня серпень/серпня вересень/вересня жовтень/жовтня листопад/листопада грудень/грудня
ιανουάριος/ιανουαρίου φεβρουάριος/φεβρουαρίου μάρτιος/μαρτίου απρίλιος/απριλίου μάιος/μαΐου ιούνιος/ιουνίου ιούλιος/ιουλίου αύγουστος/αυγούστου σεπτέμβριος/σεπτεμβρίου οκτώβριος/οκτωβρίου νοέμβριος/νοεμβρίου δεκέμβριος/δεκεμβρίου
يناير فبراير مارس أبريل/إبريل مايو يونيو يوليو أغسطس سبتمبر أكتوبر نوفمبر ديسمبر
一月 二月 三月 四月 五月 六月 七月 八月 九月 十月 十一月 十二月";
const WHOLE_WEEKDAYS: &str = "
mondays tuesdays wednesdays/weds thursdays fridays saturdays sundays
montags dienstags mittwochs donnerstags freitags samstags sonntags
maanantai tiistai keskiviikko torstai perjantai lauantai sunnuntai
pondeli utery streda ctvrtek patek sobota nedele
hetfo kedd szerda csutortok pentek szombat vasarnap
luni marti miercuri joi vineri sambata duminica
понеділок вівторок середа четвер п'ятниця/п’ятниця субота неділя
δευτέρα τρίτη τετάρτη πέμπτη παρασκευή σάββατο κυριακή
الاثنين/الإثنين الثلاثاء الأربعاء الخميس الجمعة السبت الأحد
월요일/월 화요일/화 수요일/수 목요일/목 금요일/금 토요일/토 일요일/일
月 火 水 木 金 土 日";
/// From spring.
const SEASONS: &str = "
spring summer autumn/fall winter
fruhling/fruhjahr sommer herbst winter
printemps ete automne hiver
primavera verano/verao/estate otono/outono/autunno invierno/inverno
lente/voorjaar zomer herfst/najaar winter";

/// Each spelling's position from 0, or `None` if it has several.
type Names = HashMap<String, Option<u32>>;

static MONTH_NAMES: LazyLock<Names> =
    LazyLock::new(|| index(&MONTHS, OTHER_MONTHS, 3, WHOLE_MONTHS));

/// Each name of a line, with its position.
fn forms(line: &str) -> impl Iterator<Item = (u32, &str)> {
    let places = (0..).zip(line.split_whitespace());
    places.flat_map(|(position, forms)| forms.split('/').map(move |name| (position, name)))
}

fn index(english: &[&str], others: &str, shortest: usize, uncut: &str) -> Names {
    let english = english.join(" ").to_lowercase();
    let lines = || english.lines().chain(others.lines());
    let mut all = Names::new();
    for line in lines() {
        let mut own = Names::new();
        for (position, name) in forms(line) {
            for (end, _) in name.char_indices().skip(shortest) {
                let known = own.entry(name[..end].to_owned()).or_insert(Some(position));
                *known = known.filter(|known| *known == position);
            }
        }
        // The earlier language wins.
        own.extend(all);
        all = own;
    }
    let whole = uncut.lines().chain(lines()).flat_map(forms);
    all.extend(whole.map(|(position, name)| (name.to_owned(), Some(position))));
    all
}

fn look_up(names: &Names, word: &str) -> Option<u32> {
    let word = CompactString::from_str_to_lowercase(&without_accents(&composed(word)));
    *names.get(word.trim_end_matches('.'))?
}

/// From 1 for January.
pub fn month_name(word: &str) -> Option<u32> {
    let is_word = !word.starts_with(|letter: char| letter.is_ascii_digit());
    is_word
        .then(|| look_up(&MONTH_NAMES, word))?
        .map(|month| month + 1)
}

/// From 1 for Monday.
pub fn weekday_name(word: &str) -> Option<u32> {
    static NAMES: LazyLock<Names> =
        LazyLock::new(|| index(&WEEKDAYS, OTHER_WEEKDAYS, 2, WHOLE_WEEKDAYS));
    look_up(&NAMES, word).map(|day| day + 1)
}

/// The month in which a season starts north of the equator.
pub(super) fn season_start(word: &str) -> Option<u32> {
    static NAMES: LazyLock<Names> = LazyLock::new(|| index(&[], "", 0, SEASONS));
    look_up(&NAMES, word).map(|season| 3 * season + 3)
}
