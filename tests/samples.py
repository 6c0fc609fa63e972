"""A small made-up corpus with clear topics, and labelled examples for it."""

import json
import random

from topicsig import Instance, Sense

TOPICS = {
    "鹤": "湿地 候鸟 羽毛 翅膀 沼泽 迁徙 栖息 芦苇 湖泊 鸟类 飞翔 筑巢",
    "起重机": "工地 钢材 工人 建筑 混凝土 港口 货物 施工 桥梁 机械 吊装 工程师",
    "坦克": "军队 士兵 战争 炮弹 进攻 敌人 装甲 战场 武器 步兵 导弹 将军",
    "水箱": "燃料 管道 阀门 液体 水泵 泄漏 容量 汽油 塑料 过滤 压力 清洗",
    "银行": "贷款 利息 存款 账户 货币 投资 现金 信用 客户 资金 股票 债务",
    "学校": "学生 老师 课程 考试 教室 教育 图书 大学 作业 毕业 知识 校长",
}
EACH = 60
SENSES = [
    Sense("crane", "crane%bird", ["鹤"]),
    Sense("crane", "crane%machine", ["起重机"]),
    Sense("tank", "tank%vehicle", ["坦克"]),
    Sense("tank", "tank%container", ["水箱"]),
]
ANSWERS = {
    "The crane spread its wings over the marsh.": "crane%bird",
    "Workers used two cranes to lift steel at the construction site.": "crane%machine",
    "Enemy soldiers attacked the tank with missiles.": "tank%vehicle",
    "The fuel tank had a leak near the valve.": "tank%container",
}
SENTENCES = list(ANSWERS)


def document(term, rng, words=None):
    chosen = rng.sample((words or TOPICS[term]).split(), 8)
    return "{}、{}和{}，这里有{term}，还有{}与{}。我们看到了{}、{}以及{}。".format(*chosen, term=term)


def documents():
    rng = random.Random(0)
    return [document(term, rng) for term in TOPICS for _ in range(EACH)]


def write_jsonl(path, texts):
    lines = (json.dumps({"id": f"d{number}", "text": text}, ensure_ascii=False) for number, text in enumerate(texts))
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path


def marked(text, sense, word=None):
    """An instance from a sentence with its target in brackets."""
    start, end = text.index("["), text.index("]") - 1
    plain = text.replace("[", "").replace("]", "")
    return Instance(word or plain[start:end], plain, start, end, [sense])


def chinese_examples(seed=0, each=15):
    """运动 as sport and as a political movement."""
    rng = random.Random(seed)
    topics = {"sport": "足球 篮球 比赛 健康 跑步 体育 冠军 锻炼", "movement": "革命 政治 群众 抗议 民主 工会 口号 解放"}
    return [marked(document("[运动]", rng, words), sense) for sense, words in topics.items() for _ in range(each)]


def english_examples(seed=0, each=15):
    rng = random.Random(seed)
    topics = {
        "crane%bird": "marsh wing feather nest lake heron zorp",
        "crane%machine": "steel worker cargo port bilingual jib blick",
    }
    return [
        marked("The {} and {} near the [crane] had a {}.".format(*rng.sample(words.split(), 3)), sense)
        for sense, words in topics.items()
        for _ in range(each)
    ]
