"""Names of Python modules. The lists are fixed, so that every interpreter gives the same facts."""

# The public modules of Python 3.10 to 3.14, and the Python 2 names that compatibility code imports.
_STANDARD = """
    abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii
    binhex bisect builtins bz2 calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall
    compression concurrent configparser ConfigParser contextlib contextvars copy copyreg cPickle cProfile crypt
    cStringIO csv ctypes curses dataclasses datetime dbm decimal difflib dis distutils doctest email encodings
    ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc genericpath getopt
    getpass gettext glob graphlib grp gzip hashlib heapq hmac html http httplib idlelib imaplib imghdr imp importlib
    inspect io ipaddress itertools json keyword lib2to3 linecache locale logging lzma mailbox mailcap marshal math
    mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode
    operator optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib posix
    posixpath pprint profile profiling pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat Queue queue quopri
    random re readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal
    site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat statistics
    string StringIO stringprep struct subprocess sunau symtable sys sysconfig syslog tabnanny tarfile telnetlib
    tempfile termios test textwrap this threading time timeit tkinter Tkinter token tokenize tomllib trace traceback
    tracemalloc tty turtle turtledemo types typing unicodedata unittest urllib urllib2 urlparse uu uuid venv warnings
    wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo
"""

# Import names that differ from their distribution.
_RENAMED = """
    _pytest=pytest airflow=apache-airflow attr=attrs Bio=biopython bmesh=bpy bs4=beautifulsoup4 bson=pymongo
    cairo=pycairo Crypto=pycryptodome Cryptodome=pycryptodomex cv2=opencv-python dateutil=python-dateutil
    discord=discord.py dns=dnspython docx=python-docx dotenv=python-dotenv elftools=pyelftools faiss=faiss-cpu
    ffmpeg=ffmpeg-python fitz=PyMuPDF fpdf=fpdf2 frontmatter=python-frontmatter gi=PyGObject git=GitPython
    github=PyGithub gitlab=python-gitlab google_auth_oauthlib=google-auth-oauthlib
    googleapiclient=google-api-python-client grpc=grpcio imblearn=imbalanced-learn jose=python-jose jwt=PyJWT
    kafka=kafka-python ldap=python-ldap Levenshtein=python-Levenshtein magic=python-magic markdown_it=markdown-it-py
    mathutils=bpy mpl_toolkits=matplotlib multipart=python-multipart mysql=mysql-connector-python MySQLdb=mysqlclient
    nacl=PyNaCl nmap=python-nmap odf=odfpy OpenGL=PyOpenGL OpenSSL=pyOpenSSL osgeo=GDAL pdfminer=pdfminer.six
    PIL=Pillow pkg_resources=setuptools pptx=python-pptx psycopg2=psycopg2-binary pwn=pwntools pylab=matplotlib
    pythoncom=pywin32 rest_framework=djangorestframework ruamel=ruamel.yaml serial=pyserial skbio=scikit-bio
    skimage=scikit-image sklearn=scikit-learn skopt=scikit-optimize sksurv=scikit-survival slugify=python-slugify
    snowflake=snowflake-connector-python socks=PySocks speech_recognition=SpeechRecognition
    telegram=python-telegram-bot umap=umap-learn usb=pyusb websocket=websocket-client whisper=openai-whisper
    whois=python-whois win32api=pywin32 win32com=pywin32 win32con=pywin32 win32gui=pywin32 wx=wxPython yaml=PyYAML
    yara=yara-python z3=z3-solver zmq=pyzmq
"""

# Packages so well known that a skill's file of the same name is a coincidence.
_WELL_KNOWN = """
    absl accelerate aiofiles aiohttp alembic altair anndata ansible anthropic anyio apscheduler argon2 arrow arxiv
    astropy asyncpg azure babel bcrypt black bleach bokeh boto3 botocore bpy cachetools cairosvg camelot celery
    certifi cffi chardet chromadb click cohere colorama coverage cryptography dash dask databricks datasets deepdiff
    defusedxml diffusers django docker docutils duckdb ebooklib elasticsearch emoji evaluate fabric faker fastapi
    fastmcp feedparser filelock fire flask folium fontTools geopandas geopy google gradio graphviz groq gspread gym
    gymnasium h5py html2text html5lib httpx huggingface_hub humanize hypothesis icalendar imageio invoke IPython jax
    jinja2 jira joblib jsonschema keras keyring kubernetes langchain langgraph libcst librosa lightgbm lightning
    litellm llama_index locust loguru lxml mammoth markdown markdownify markitdown marshmallow matplotlib mcp mistune
    mlflow modal moviepy msal msgpack mutagen mypy nbformat neo4j networkx nltk notion_client numba numpy ollama onnx
    onnxruntime openai openpyxl opentelemetry optuna orjson packaging pandas paramiko patchright pdf2image pdfplumber
    peft pendulum pexpect pikepdf pinecone pip playwright plotly polars praw prefect prompt_toolkit psutil psycopg
    pyarrow pyautogui pydantic pydub pygame pygments pymongo pymupdf pymysql pypandoc pypdf PyPDF2 pyperclip pyspark
    pytesseract pytest pytz qdrant_client qrcode rapidfuzz ray rdkit redis regex reportlab requests rich scanpy scapy
    schedule schema scipy scrapy seaborn selenium semver sentence_transformers sentry_sdk setuptools shap shapely six
    slack_sdk soundfile spacy sqlalchemy sqlglot sqlparse starlette statsmodels streamlit stripe structlog supabase
    sympy tabula tabulate tenacity tensorflow termcolor tiktoken tokenizers toml tomli tomlkit torch torchvision
    tornado tqdm transformers tree_sitter trl tweepy twilio typer typing_extensions ujson unidecode urllib3 uvicorn
    validators wandb watchdog weasyprint weaviate web3 websockets werkzeug xarray xgboost xlrd xlsxwriter xmltodict
    yfinance yt_dlp zarr
"""

# Other words that declare a module: its product's name, or a package that always brings it along.
DECLARED_BY = {
    "botocore": ["boto3"],
    "bs4": ["beautifulsoup", "beautiful soup"],
    "com": ["uno", "jpype", "jython"],
    "cv2": ["opencv"],
    "pydantic": ["fastapi"],
    "starlette": ["fastapi"],
    "urllib3": ["requests"],
}

STANDARD = frozenset(_STANDARD.split())
DISTRIBUTIONS = dict(pair.split("=") for pair in _RENAMED.split())
WELL_KNOWN = frozenset(_WELL_KNOWN.split()) | DISTRIBUTIONS.keys()
