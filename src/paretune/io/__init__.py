"""Every file that users give us. Each is read rightly, or refused with its cause."""
