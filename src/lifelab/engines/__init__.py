"""The engines that step Life, behind one protocol."""
