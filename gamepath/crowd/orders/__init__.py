"""What agents are told to do: where each order wants its agent to be, and when it is done."""
