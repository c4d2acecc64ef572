def mine_azure_bluet(bot, count=1):
    """Mine azure_bluet to get azure_bluet."""
    while count > 0:
        if bot.explore("azure_bluet", layer=0):
            bot.mine("azure_bluet")
            count -= 1
