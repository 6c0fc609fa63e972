import json
from concurrent.futures import ThreadPoolExecutor

import samples
from conftest import run, serving

from topicsig import Filters


def test_the_api_gives_the_librarys_answers_to_many_clients(trained):
    texts = samples.SENTENCES * 16
    answers = [[answer._asdict() for answer in trained.disambiguate(text, explain=True)] for text in texts]
    expected = json.loads(json.dumps(answers))
    with serving(trained) as client, ThreadPoolExecutor(16) as threads:

        def ask(text):
            assert len(client.get("/api/contexts", params={"term": "crane", "limit": 2}).json()) == 4
            return client.post("/api/disambiguate", json={"text": text, "explain": True}).json()

        assert list(threads.map(ask, texts)) == expected
        assert "confidence" in client.get("/openapi.json").json()["components"]["schemas"]["Answer"]["properties"]
        missing = client.get("/api/words/bank/signature")
        assert missing.status_code == 404 and "topicsig train bank" in missing.json()["detail"]
        assert (
            client.put("/api/words/bank/senses", json={"senses": [{"sense": "a", "translations": ["x"]}]}).status_code
            == 400
        )
        assert client.get("/api/contexts", params={"term": "\0鹤", "corpus": "\0"}).status_code == 404


def test_the_guard(embedded):
    with serving(embedded) as client:
        assert client.get("/").headers["content-security-policy"].startswith("default-src 'self'")
        assert client.get("/api/status", headers={"Host": "other.example"}).status_code == 403
        assert (
            client.post("/api/training", json={"word": "a"}, headers={"Origin": "http://other.example"}).status_code
            == 403
        )
        assert client.post("/api/disambiguate", json={"text": "a" * 300_000}).status_code == 422
        for body in b"a" * 2_100_000, iter([b"a" * 100_000] * 21):
            assert client.post("/api/disambiguate", content=body).status_code == 413
    assert "TOPICSIG_TOKEN" in run(embedded, "serve", "--host", "0.0.0.0", status=1).err


def test_the_concordance_and_its_counts(trained):
    with serving(trained) as client:
        asked = {"term": "鹤", "near": "湿地", "sort": "left", "limit": 3, "offset": 2, "width": 4}
        lines = trained.contexts("鹤", filters=Filters(near="湿地"), sort="left", limit=3, offset=2, width=4)
        assert client.get("/api/contexts", params=asked).json() == [line._asdict() for line in lines]
        assert client.get("/api/counts", params={"term": "鹤"}).json()[0]["hits"] == samples.EACH
        words = [each["word"] for each in client.get("/api/collocations", params={"term": "鹤"}).json()]
        assert words == [each.word for each in trained.collocations("鹤")]
