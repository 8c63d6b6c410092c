"""The multilingual role model on the written posts that it was not trained on, and on English headlines.

python -m tools.benchmarks.roles_languages DATA
"""

from collections import defaultdict

from burstmap.ingest.text.languages import language_of
from burstmap.models.roles import model
from burstmap.models.roles.classifier import Classifier
from burstmap.models.roles.examples import PLACE, read_examples
from burstmap.models.roles.scoring import evaluate
from tools.benchmarks.setting import data_folder
from training.roles.multilingual import written


def main():
    data = data_folder(__doc__)
    classifier = Classifier(model.SHIPPED_MULTILINGUAL, threads=1)
    posts = written()[1]
    right = defaultdict(list)
    for post, verdicts in zip(posts, classifier.classify([(p.text, p.spans) for p in posts]), strict=True):
        pairs = zip(post.labels, verdicts, strict=True)
        right[language_of(post.text)] += [label.role == v.role for label, v in pairs if label.role != PLACE]
    for language, judged in right.items():
        print(f"{language}: {sum(judged)} of {len(judged)}")
    print("all:", evaluate(classifier, posts))
    print("roles/dev:", evaluate(classifier, read_examples(data / "roles/dev.jsonl.gz")))


if __name__ == "__main__":
    main()
