"""The experiment that compares the methods: its data sets, its protocol and its plots."""
