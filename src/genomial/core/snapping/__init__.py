"""Turning fitted parameters into exact numbers, where the data allows."""
