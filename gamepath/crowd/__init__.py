"""Agents that plan, follow their paths and keep out of each other's way."""

from gamepath.crowd.agent import Agent
from gamepath.crowd.crowd import MAX_AGENTS, Crowd
from gamepath.crowd.records import State
from gamepath.crowd.stats import Stats

__all__ = ["MAX_AGENTS", "Agent", "Crowd", "State", "Stats"]
