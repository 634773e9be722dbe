"""Agents that plan, follow their paths and keep out of each other's way."""

from gamepath.crowd.agent import Agent
from gamepath.crowd.crowd import MAX_AGENTS, Crowd
from gamepath.crowd.orders.order import Order
from gamepath.crowd.states import State
from gamepath.crowd.stats import Stats

__all__ = ["MAX_AGENTS", "Agent", "Crowd", "Order", "State", "Stats"]
