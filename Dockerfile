# docker build -t samehand .                            the verifier, the report and the light recipes
# docker build -t samehand --build-arg EXTRAS=all .     every recipe
# docker run --rm -u "$(id -u)" -v "$PWD:/data" samehand predict test.csv --train train.csv -o submission.csv
FROM python:3.12-slim
ARG EXTRAS=""

# LightGBM needs libgomp, and tfidf-boosting needs WordNet. Unifont lets a PNG show names in any script.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-unifont libgomp1 wordnet-base \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml README.md LICENSE /source/
COPY LICENSES /source/LICENSES
COPY docs/model-card.md /source/docs/
COPY src /source/src
RUN pip install --no-cache-dir "/source${EXTRAS:+[$EXTRAS]}" \
    && if pip show -q spacy 2>/dev/null; then python -m spacy download en_core_web_sm; fi

# Any user can write here. Mount a volume on it to keep downloaded models and embeddings.
RUN mkdir -m 1777 /cache
ENV HOME=/cache XDG_CACHE_HOME=/cache USER=samehand
USER 1000
WORKDIR /data
ENTRYPOINT ["samehand"]
CMD ["--help"]
