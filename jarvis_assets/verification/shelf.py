"""All the series of one company's tables and records, found by the words of their labels."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from jarvis_assets.core.grouping import grouped
from jarvis_assets.documents.document import Document
from jarvis_assets.financials.records import Financials
from jarvis_assets.verification.cells import TableReader
from jarvis_assets.verification.companies import Company
from jarvis_assets.verification.lexicon import Lexicon
from jarvis_assets.verification.reported import reported_series
from jarvis_assets.verification.series import Series
from jarvis_assets.verification.subjects import Subject, listed_words, names_metric, words_of


class Shelf:
    def __init__(
        self, company: Company, financials: Financials, documents: Sequence[Document], lexicon: Lexicon
    ) -> None:
        segments = [each.name for each in financials.segments if each.company == company.name]
        readers = [TableReader(company, document, lexicon) for document in documents]
        self._all = [*reported_series(financials, company, lexicon), *(s for each in readers for s in each.series())]
        self.usual_power = next((reader.usual_power for reader in readers if reader.usual_power), 0)
        names = [*segments, *(name for reader in readers for name in reader.segment_names)]
        common = listed_words("optional") | listed_words("narrowing")
        named = {words_of(lexicon.label(name)) - common for name in names}
        self.entities = [words for words in named if words and not names_metric(words)]
        """The names of its segments, each as words."""
        self._by_word: dict[str, list[int]] = defaultdict(list)
        self._families = grouped(self._all, lambda series: series.family)
        for at, series in enumerate(self._all):
            for word in series.label | series.spelled:
                self._by_word[word].append(at)

    def naming(self, subject: Subject) -> list[Series]:
        """Those that share a word with the subject, in the order of the files."""
        return [self._all[at] for at in sorted({at for word in subject.words for at in self._by_word.get(word, ())})]

    def beside(self, series: Series, sentences: Sequence[Series]) -> frozenset[Decimal]:
        """The amounts of the other rows of its column, or the other parts of its sentence."""
        family = self._families.get(series.family) or [each for each in sentences if each.family == series.family]
        others = [each for each in family if series.family and not each.label <= series.label | series.section]
        return frozenset(abs(entry.amount) for each in others for entry in each.entries)
