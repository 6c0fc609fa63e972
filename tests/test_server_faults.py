"""Real faults on real servers. A test that stops or misconfigures a server starts its own."""

import random
import re
from contextlib import ExitStack
from pathlib import Path

import pytest
import samples
import servers
import trustme
from conftest import fresh, held, run, senses_of, teach

from topicsig import Settings, StackError, Workspace
from topicsig.corpus import ingest
from topicsig.index import elastic_client


def many(tmp_path, count, name="many.jsonl"):
    rng = random.Random(name)
    texts = [f"{number}号{samples.document('鹤', rng)}" for number in range(count)]
    return samples.write_jsonl(tmp_path / name, texts), sorted(texts)


def texts(workspace):
    return sorted(text for text, _ in held(workspace))


def midway(workspace, monkeypatch, action):
    """Run the action once, when an ingest has written a few batches."""
    monkeypatch.setattr(ingest, "BATCH_CHARACTERS", 10_000)
    monkeypatch.setattr(ingest, "CHECKPOINT_SECONDS", 0)
    waiting = [action]
    monkeypatch.setattr(
        workspace.progress, "advance", lambda task, done, total=None: done > 400 and waiting and waiting.pop()()
    )
    return waiting


@pytest.mark.parametrize("name", ["elasticsearch_url", "postgres_url"])
def test_a_stopped_server_gives_one_line_without_the_password(server, name):
    url = f"{'http' if name[0] == 'e' else 'postgresql'}://me:hunter2@127.0.0.1:{servers.free_port()}"
    [line] = run(server, "status", status=1, **{name: url}).err.splitlines()
    assert f"TOPICSIG_{name.upper()}" in line and "Start it" in line and "hunter2" not in line


@pytest.mark.parametrize("name", ["elasticsearch_url", "postgres_url"])
@pytest.mark.parametrize("password", ["hun/ter2", "hun@ter2%zz", "hun ter2", "12#ter2"])
def test_a_malformed_address_does_not_leak_its_password(server, name, password):
    url = f"{'http' if name[0] == 'e' else 'postgresql'}://me:{password}@127.0.0.1:{servers.free_port()}/db"
    error = run(server, "status", status=1, **{name: url}).err
    assert "ter2" not in error and "hun" not in error
    shown = repr(Settings(server.settings.workspace, server.settings.home, url, url))
    assert server.settings.workspace in shown and "ter2" not in shown


@pytest.mark.parametrize("key", ["hunter2\r", "hun\rter2", "hunter2’"])
def test_an_api_key_with_a_stray_character_is_not_printed(server, key):
    assert "ter2" not in run(server, "status", status=int(key != "hunter2\r"), elasticsearch_api_key=key).err


def test_behind_pgbouncer(server, corpus_file):
    with servers.PgBouncer(server.settings.postgres_url) as pooler:
        for text in "湿地里有鹤。", "工地上有吊车。":
            with Workspace(server.settings, postgres_url=pooler.url) as pooled:
                pooled.ingest_texts(text)
        with Workspace(server.settings, postgres_url=pooler.url) as pooled:
            assert senses_of(teach(pooled, corpus_file), samples.SENTENCES) == list(samples.ANSWERS.values())
    assert server.status().passages == 362


def test_a_new_index_is_given_shards_and_replicas_only_where_they_are_set(server, monkeypatch):
    """Elastic's Serverless refuses those settings."""
    sent, request = [], elastic_client.Client.request

    def watched(client, method, path, body=None, **params):
        sent.extend([body["settings"]] if path.endswith(".data") and method == "PUT" else [])
        return request(client, method, path, body, **params)

    monkeypatch.setattr(elastic_client.Client, "request", watched)
    server.ingest_texts("湿地里有鹤。")
    assert sent == [{"refresh_interval": "60s"}]


def test_a_full_disk_is_reported_and_not_retried(server, tmp_path):
    server.ingest_texts("湿地里有鹤。")
    path = f"/{server.settings.workspace}.*/_settings"
    server.resources.index._client.request("PUT", path, {"index.blocks.read_only_allow_delete": True})
    file, expected = many(tmp_path, 10)
    assert "disk is full" in run(server, "ingest", file, status=1, retry_seconds=9999).err
    server.resources.index._client.request("PUT", path, {"index.blocks.read_only_allow_delete": False})
    server.ingest(file)
    assert texts(server) == [*expected, "湿地里有鹤。"]


def test_a_search_that_times_out_is_an_error(server, tmp_path):
    server.ingest(many(tmp_path, 20_000)[0])
    slow = {"bool": {"should": [{"wildcard": {"words": f"*{n}*"}} for n in range(300)]}}
    with pytest.raises(StackError, match="time ran out"):
        server.resources.index._client.query(
            f"/{server.settings.workspace}.*/_search", {"query": slow, "timeout": "0ms", "track_total_hits": True}
        )


def test_postgres_with_a_wrong_password_and_a_restart(server_urls, tmp_path, monkeypatch):
    with servers.Postgres() as postgres, fresh(tmp_path, **server_urls | {"postgres_url": postgres.url}) as workspace:
        [line] = run(
            workspace, "status", status=1, postgres_url=postgres.url.replace("test-secret", "hunter2")
        ).err.splitlines()
        assert "password" in line and "hunter2" not in line
        waiting = midway(workspace, monkeypatch, lambda: (postgres.stop(), postgres.launch()))
        file, expected = many(tmp_path, 2000)
        workspace.ingest(file, workers=1)
        assert not waiting and texts(workspace) == expected


@pytest.fixture(scope="module")
def cramped():
    """Requests over 600 kB are too large, and one thread with no queue does all the writing."""
    settings = {"http.max_content_length": "600kb", "indexing_pressure.memory.limit": "250kb"}
    with servers.Elasticsearch(settings | {"thread_pool.write.size": 1, "thread_pool.write.queue_size": 2}) as node:
        yield node


def test_requests_that_are_too_large_or_too_many(cramped, server_urls, tmp_path, monkeypatch):
    refusals, send = set(), elastic_client.Client._send

    def watched(client, alias, actions):
        refused = send(client, alias, actions)
        refusals.update((refusal.status, len(refused) < len(actions)) for refusal in refused.values())
        return refused

    monkeypatch.setattr(elastic_client.Client, "_send", watched)
    with fresh(tmp_path, **server_urls | {"elasticsearch_url": cramped.url}, elasticsearch_shards=6) as workspace:
        file, expected = many(tmp_path, 3000)
        workspace.ingest(file)
        assert texts(workspace) == expected
    assert refusals >= {(413, False), (429, False), (429, True)}


def test_elasticsearch_restarting_in_the_middle(cramped, server_urls, tmp_path, monkeypatch):
    with fresh(tmp_path, **server_urls | {"elasticsearch_url": cramped.url}, retry_seconds=150) as workspace:
        waiting = midway(workspace, monkeypatch, lambda: (cramped.stop(kill=True), cramped.launch()))
        file, expected = many(tmp_path, 2000)
        workspace.ingest(file, workers=1)
        assert not waiting and texts(workspace) == expected


def test_a_lost_node_gives_whole_results_with_a_replica_and_an_error_without(server_urls, tmp_path, monkeypatch):
    first, second = servers.cluster()
    with ExitStack() as stack:
        stack.enter_context(first), stack.enter_context(second)
        urls = server_urls | {"elasticsearch_url": first.url, "elasticsearch_shards": 4, "retry_seconds": 20}
        safe, bare = (stack.enter_context(fresh(tmp_path, **urls, elasticsearch_replicas=n)) for n in (1, 0))
        file, expected = many(tmp_path, 2000)
        bare.ingest(file)
        safe.ingest_texts(expected[0])
        safe.resources.index._client.request("GET", "/_cluster/health", wait_for_status="green", wait_for_nodes=2)
        waiting = midway(safe, monkeypatch, lambda: second.stop(kill=True))
        safe.ingest(file, workers=1)
        assert not waiting and texts(safe) == [expected[0], *expected]
        for partial in lambda: held(bare), lambda: bare.count_contexts("鹤"), lambda: bare.train("crane"):
            with pytest.raises(StackError, match="only part of a result"):
                partial()


def test_tls_passwords_and_the_documented_privileges(server, tmp_path):
    settings = {"xpack.security.enabled": "true", "xpack.security.http.ssl.enabled": "true"}
    node = servers.Elasticsearch(
        settings | {"xpack.security.http.ssl.key": "node.key", "xpack.security.http.ssl.certificate": "node.pem"}
    )
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    certificate = authority.issue_cert("127.0.0.1")
    certificate.private_key_pem.write_to_path(node.home / "config/node.key")
    certificate.cert_chain_pems[0].write_to_path(node.home / "config/node.pem")
    node.url = node.url.replace("http", "https")
    node.run(node.home / "bin/elasticsearch-users", "useradd", "linguist", "-p", "right-secret", "-r", "topicsig")
    node.run(node.home / "bin/elasticsearch-users", "useradd", "visitor", "-p", "right-secret", "-r", "viewer")
    [role] = re.findall(r"```yaml\n(.*?)```", (Path(__file__).parent.parent / "docs/servers.md").read_text(), re.S)
    (node.home / "config/roles.yml").write_text(role.replace("default.", f"{server.settings.workspace}."))
    with node:
        good = {
            "elasticsearch_url": node.url,
            "elasticsearch_ca_file": tmp_path / "ca.pem",
            "elasticsearch_user": "linguist",
        }
        good["elasticsearch_password"] = "right-secret"
        run(server, "ingest", "-", stdin="湿地里有鹤。".encode(), **good)
        inline = {
            "elasticsearch_url": node.url.replace("//", "//linguist:right-secret@"),
            "elasticsearch_password": None,
        }
        assert run(server, "contexts", "鹤", "--count", "--json", **good | inline).rows[0]["count"] == 1
        for text in "工地上有吊车。", "港口有吊车。":
            (tmp_path / "a.txt").write_text(text)
            run(server, "ingest", tmp_path / "a.txt", **good)
        run(server, "repair", **good)
        refusal = run(server, "corpora", "remove", "main", "-y", status=1, **good | {"elasticsearch_user": "visitor"})
        assert "unauthorized for user [visitor]" in refusal.err and "privileges" in refusal.err
        run(server, "corpora", "remove", "main", "-y", **good)
        for change, advice in [
            ({"elasticsearch_password": "hunter2"}, "TOPICSIG_ELASTICSEARCH_PASSWORD"),
            ({"elasticsearch_api_key": "hunter2"}, "TOPICSIG_ELASTICSEARCH_API_KEY"),
            ({"elasticsearch_ca_file": None}, "TOPICSIG_ELASTICSEARCH_CA_FILE"),
        ]:
            [line] = run(server, "status", status=1, **good | change).err.splitlines()
            assert advice in line and "hunter2" not in line and "right-secret" not in line
