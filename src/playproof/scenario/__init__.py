"""Scenarios: small readable files of input steps and expectations."""
