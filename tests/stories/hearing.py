"""Reading what was sent."""


def heard(sent):
    """Each person's one message. Two for one person fail the story."""
    names = [message.to for message in sent]
    assert len(names) == len(set(names)), sent
    return {message.to: message.text for message in sent}


def states(stage):
    return [seen.state for seen in stage.matters()]
