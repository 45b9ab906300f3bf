package words

import (
	"slices"
	"strings"
)

// Synonyms returns the other terms that mean what a term does, in English or Portuguese.
func Synonyms(term string) []string {
	if len(term) < 2 {
		return nil
	}
	// A stem starts as its word does, so few words need stemming to be ruled out.
	start := " " + term[:min(len(term), 3)]
	var found []string
	for line := range strings.Lines(synonyms) {
		if !strings.Contains(line, start) {
			continue
		}
		stems := strings.Fields(line)
		for i, word := range stems {
			stems[i] = Stem(word)
		}
		if slices.Contains(stems, term) {
			found = append(found, stems...)
		}
	}
	slices.Sort(found)
	return slices.DeleteFunc(slices.Compact(found), func(stem string) bool { return stem == term })
}

// synonyms has one meaning a line, in the general vocabulary of software. Each word follows a space.
const synonyms = `
 add adicionar
 allow permit permitir
 api endpoint route rota
 approve confirm aprovar
 argument parameter param arg
 asynchronous async
 authentication auth login signin autenticacao
 authorization permission permissao
 automatic auto
 branch ramo
 browser navegador
 budget orcamento
 bug defect defeito
 build compile
 button botao
 call invoke chamar
 change modify edit alter mudar
 check verify conferir
 choose pick escolher
 clear clean cleanup teardown limpar
 close fechar
 code codigo
 column coluna
 command cmd comando
 comment comentario
 concurrent parallel paralelo
 configuration config settings
 connection conexao
 copy copiar
 coverage cobertura
 crash panic travar
 create criar
 customer cliente
 database db banco
 date data
 default padrao
 defer postpone adiar
 delete remove drop erase wipe apagar excluir
 dependency deps
 deploy implantar
 development dev
 directory folder dir pasta diretorio
 disable desativar desligar
 documentation docs doc
 download baixar
 duplicate dedupe dup
 email mail
 empty blank vazio
 enable ativar habilitar ligar
 encryption encrypt crypto criptografia
 english ingles
 environment env ambiente
 fail falhar
 fast quick rapido
 feature funcionalidade
 field campo
 file arquivo
 fix repair corrigir correcao consertar
 flag switch option opcao
 flaky intermittent instavel
 forbid ban prohibit proibir
 form formulario
 function func funcao
 generate gerar
 header cabecalho
 identifier id
 image picture imagem
 initialize init
 install instalar
 invoice fatura
 issue ticket
 javascript js
 key chave
 kubernetes k8s
 language idioma lingua linguagem
 large big huge grande
 library lib biblioteca
 limit cap ceiling teto
 line row linha
 load carregar
 lock mutex trava
 lowercase minuscula
 manually hand manualmente mao
 maximum max maximo
 measure benchmark medir medicao
 memory memoria
 merge mesclar mergear
 message msg mensagem
 minimum min minimo
 mock stub fake simular
 money currency dinheiro moeda
 name nome
 network rede
 night nightly noite
 number numero
 official oficial
 old legacy antigo velho legado
 open abrir
 package pkg pacote
 page pagina
 panel painel
 password senha
 path caminho
 payment pagamento
 performance perf speed latency desempenho velocidade
 portuguese portugues
 postgres postgresql
 price preco
 production prod producao
 project projeto
 protect proteger
 python py
 query consulta
 queue fila
 read ler leitura
 release publish ship lancar publicar
 rename renomear
 report relatorio
 repository repo repositorio
 request requisicao
 require need precisar exigir
 response reply resposta
 restart reboot reiniciar
 review revisar revisao
 rollback revert undo reverter desfazer
 rule regra
 run execute rodar executar
 sample amostra
 save store persist salvar gravar guardar
 schedule cron agendar
 schema esquema
 screen tela
 search lookup buscar pesquisar procurar
 secret credential segredo credencial
 security seguranca
 send enviar
 server backend servidor
 share compartilhar
 show display exibir mostrar
 size tamanho
 skip ignore pular
 slow lento
 sort ordenar
 source fonte
 specification spec especificacao
 staging homologacao
 state estado
 style estilo
 synchronize sync sincronizar
 table tabela
 task job tarefa
 temporary temp tmp temporario
 time tempo
 timezone tz fuso
 tool ferramenta
 transaction atomic transacao
 translate localize locale i18n traduzir traducao
 type tipo
 typescript ts
 ui frontend
 update upgrade bump atualizar
 uppercase maiuscula
 user usuario
 variable var
 version versao
 vulnerability vuln cve
 warning aviso alerta
 write escrever
`
