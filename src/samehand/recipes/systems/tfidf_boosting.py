from typing import Any

from samehand.recipes.augmentation import Paraphrasing
from samehand.recipes.blocks.tfidf import Lemmas
from samehand.recipes.chat import Chat
from samehand.recipes.classifiers import ClassifierName, make_classifier
from samehand.recipes.featured import Featured
from samehand.recipes.recipe import Recipe
from samehand.recipes.settings import Count, Positive, Share


class TfidfBoosting(Recipe):
    """TF-IDF of both passages' lemmas, and the cosine between them, into gradient boosting."""

    classifier: ClassifierName = "boosting"
    longest: Count = 2  # words in an n-gram
    features: Count = 5000
    min_df: Count = 2
    max_df: Share = 0.8
    trees: Count = 100
    C: Positive = 1.0
    smote: bool = False
    paraphrase: Share = 0.0  # of the pairs, by the language model below
    model: str = ""
    endpoint: str = ""
    local: bool = False

    def scorer(self) -> Any:
        chat = Chat(self.model, self.endpoint, self.local)
        if self.paraphrase or self.endpoint:
            chat.check()
        return Featured(
            [Lemmas(self.longest, self.features, self.min_df, self.max_df)],
            make_classifier(self.classifier, C=self.C, trees=self.trees, seed=self.seed),
            [Paraphrasing(chat, self.paraphrase)] if self.paraphrase else [],
            self.smote,
            self.seed,
        )
